//! The CUDA source, compiled for the host, against the CPU kernel.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use candle_core::{Device, Tensor};
use jamscope::kernel::{Inputs, Network, Shape, Tape, Weights};
use jamscope::sim::Seed;
use rand::RngExt;

use super::{Launch, Saved};
use crate::Gru;

/// An H100's shared memory for one block.
const SHARED_BYTES: usize = 227 << 10;

#[test]
fn sizes_that_the_chip_cannot_hold_have_no_plan() {
    let plan = |inputs, hidden| {
        Launch::plan(Shape::new(inputs, hidden, 5).unwrap(), 65_536, 132, SHARED_BYTES)
    };
    assert_eq!(plan(24, 64).map(|launch| (launch.groups, launch.blocks)), Some((4, 2048)));
    assert!(plan(24, 160).is_none() && plan(2048, 32).is_none() && plan(1, 300).is_none());
}

#[test]
#[ignore = "needs a C++20 compiler"]
fn the_cuda_kernels_match_the_cpu_kernel() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Seed::new(1).rng());
    let (program, source) = (
        folder.path().join("host"),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src/gpu/host.cpp"),
    );
    let sanitizers = format!(
        "-fsanitize={}",
        std::env::var("JAMSCOPE_SANITIZE").unwrap_or("address,undefined".into())
    );
    let flags = ["-std=c++20", "-O1", "-pthread", &sanitizers, "-fno-sanitize-recover=all", "-o"];
    assert!(Command::new("c++").args(flags).arg(&program).arg(source).status().unwrap().success());

    for (inputs, n, classes, steps, batch) in [
        (1, 1, 2, 1, 1),
        (24, 64, 5, 20, 40),
        (7, 33, 6, 3, 75),
        (76, 20, 9, 4, 13),
        (5, 100, 3, 2, 17),
    ] {
        let (shape, rows) = (Shape::new(inputs, n, classes).unwrap(), steps * batch);
        let weights = Weights::new(shape, Gru::initial_weights(shape, rng)).unwrap();
        let [x, first, d_logits] = [rows * inputs, batch * n, rows * classes]
            .map(|len| (0..len).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f32>>());

        let mut stdin = tempfile::tempfile().unwrap();
        let given = [&x[..], weights.values(), &first, &d_logits].concat();
        stdin
            .write_all(&given.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
            .unwrap();
        stdin.rewind().unwrap();
        let Launch { blocks, groups, forward_bytes, backward_bytes } =
            Launch::plan(shape, batch, 2, SHARED_BYTES).unwrap();
        let arguments =
            [steps, batch, inputs, n, classes, blocks, groups, forward_bytes, backward_bytes];
        let output = Command::new(&program)
            .args(arguments.map(|number| number.to_string()))
            .stdin(stdin)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let mut floats = output.stdout.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let tensor = |values: Vec<f32>, dims: &[usize]| {
            Tensor::from_vec(values, dims, &Device::Cpu).unwrap()
        };
        let mut take =
            |dims: &[usize]| tensor(floats.by_ref().take(dims.iter().product()).collect(), dims);
        let (logits, last) = (take(&[rows * classes]), take(&[batch * n]));
        let saved =
            Saved { states: take(&[steps + 1, batch, n]), gates: take(&[3, steps, batch, n]) };
        let given = [
            tensor(x.clone(), &[steps, batch, inputs]),
            tensor(d_logits.clone(), &[steps, batch, classes]),
        ];
        let gradient = saved.weight_gradient(&given[0], &given[1], &take(&[rows, 3 * n])).unwrap();

        let (mut tape, mut states, mut expected) =
            (Tape::default(), first, vec![0.0; rows * classes]);
        tape.forward(&Network::new(&weights), Inputs::Dense(&x), &mut states, &mut expected);
        for (found, expected) in [
            (logits, expected),
            (last, states),
            (gradient, tape.backward(Inputs::Dense(&x), &d_logits, None)),
        ] {
            let found: Vec<f32> = found.to_vec1().unwrap();
            assert!(
                found.len() == expected.len()
                    && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
                "{shape:?}"
            );
        }
    }
}
