//! With the `cuda` feature, compiles the kernels to PTX.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/gpu/kernels");
    if env::var_os("CARGO_FEATURE_CUDA").is_none() {
        return;
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    // The driver compiles PTX for whichever GPU it finds. Ampere's suits every later one.
    for (file, architecture) in [("turing.ptx", "compute_75"), ("ampere.ptx", "compute_80")] {
        let nvcc = Command::new("nvcc")
            .args(["--ptx", "-std=c++20", "-arch", architecture, "src/gpu/kernels/all.cu", "-o"])
            .arg(folder.join(file))
            .status();
        assert!(nvcc.expect("the cuda feature needs nvcc on the PATH").success(), "nvcc failed");
    }
}
