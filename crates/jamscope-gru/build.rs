//! With the `cuda` feature, compiles the kernels to PTX.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/gpu/gru.cu");
    if env::var_os("CARGO_FEATURE_CUDA").is_none() {
        return;
    }
    // The driver compiles this PTX for whichever GPU it finds, from Turing on.
    let out = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("gru.ptx");
    let nvcc = Command::new("nvcc")
        .args(["--ptx", "-O3", "-arch=compute_75", "src/gpu/gru.cu", "-o"])
        .arg(out)
        .status();
    assert!(nvcc.expect("the cuda feature needs nvcc on the PATH").success(), "nvcc failed");
}
