//! Runs a launch on the CPU, with the kernels' source compiled as C++ under sanitizers.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use candle_core::{Result, Tensor, WithDType, bail};

use super::launch::{Argument, Launch};

/// So few that small batches already fill whole tiles.
pub(super) const PROCESSORS: usize = 2;

/// `main.cpp`, compiled on first use into the build's own folder.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/gpu/host/main.cpp");
    let program = Path::new(env!("OUT_DIR")).join("host");
    let sanitizers = std::env::var("JAMSCOPE_SANITIZE").unwrap_or("address,undefined".into());
    let compiler = Command::new("c++")
        .args(["-std=c++20", "-O1", "-pthread", "-fno-strict-aliasing"])
        .args([&format!("-fsanitize={sanitizers}"), "-fno-sanitize-recover=all", "-o"])
        .args([&program, &source])
        .status();
    assert!(compiler.expect("this test needs c++ on the PATH").success());
    program
});

pub(super) fn run(launch: &Launch) -> Result<()> {
    let mut stdin = tempfile::tempfile()?;
    let mut send = |kind: u8, bytes: &[u8]| {
        stdin.write_all(&[&[kind][..], &(bytes.len() as u64).to_ne_bytes(), bytes].concat())
    };
    send(b'v', launch.sizes.fields().map(i32::to_ne_bytes).as_flattened())?;
    for argument in launch.arguments {
        match argument {
            Argument::Int(value) => send(b'v', &value.to_ne_bytes()),
            Argument::Float(value) => send(b'v', &value.to_ne_bytes()),
            Argument::Settings(values) => send(b'v', values.map(f32::to_ne_bytes).as_flattened()),
            Argument::Read(array) => send(b'r', &bytes(array, f32::to_ne_bytes)?),
            Argument::Labels(array) => send(b'r', &bytes(array, u32::to_ne_bytes)?),
            Argument::Write(array) => send(b'w', &bytes(array, f32::to_ne_bytes)?),
            Argument::Null => send(b'n', &[]),
        }?;
    }
    stdin.rewind()?;

    let geometry = launch.blocks.into_iter().chain([launch.threads, launch.shared_bytes]);
    let output = Command::new(&*PROGRAM)
        .arg(launch.kernel)
        .args(geometry.map(|number| number.to_string()))
        .stdin(stdin)
        .output()?;
    if !output.status.success() {
        bail!("{} failed: {}", launch.kernel, String::from_utf8_lossy(&output.stderr));
    }

    let mut values = output.stdout.as_chunks().0.iter().copied().map(f32::from_ne_bytes);
    for argument in launch.arguments {
        if let Argument::Write(array) = argument {
            let written = values.by_ref().take(array.elem_count()).collect();
            array.slice_set(&Tensor::from_vec(written, array.shape(), array.device())?, 0, 0)?;
        }
    }
    Ok(())
}

fn bytes<T: WithDType>(array: &Tensor, to_bytes: fn(T) -> [u8; 4]) -> Result<Vec<u8>> {
    Ok(array.flatten_all()?.to_vec1()?.into_iter().flat_map(to_bytes).collect())
}
