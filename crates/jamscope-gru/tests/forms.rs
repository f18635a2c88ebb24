//! Each back end against the composed form on the CPU.

mod common;

use candle_core::{Device, Tensor, Var};
use jamscope::kernel::{Part, Shape};
use jamscope::sim::Seed;
use jamscope_gru::{Backend, Error, Gru};
use rand::RngExt;

/// Logits, last states, and the gradients of the weights and of the inputs.
fn run(
    backend: Backend,
    shape: Shape,
    (steps, batch): (usize, usize),
    bits: bool,
) -> Result<[Vec<f32>; 4], Error> {
    let (device, rng) = (backend.device()?, &mut Seed::new(1).rng());
    let weights = Var::new(Gru::initial_weights(shape, rng), &device)?;
    let mut draw = |dims: &[usize]| {
        let values = (0..dims.iter().product()).map(|_| rng.random_range(-1.0..1.0)).collect();
        Tensor::from_vec::<_, f32>(values, dims, &device)
    };
    let x = draw(&[batch, steps, shape.inputs()])?;
    let x = Var::from_tensor(&if bits { x.gt(0.5)?.to_dtype(x.dtype())? } else { x })?;
    let (state, scales) =
        (draw(&[batch, shape.hidden()])?, draw(&[steps, batch, shape.classes()])?);

    let gru = Gru::new(shape, weights.as_tensor().clone())?.with_form(backend.form());
    // The input is strided, and a second pass is recorded before the first is taken back.
    let (logits, last) = gru.forward_from(&x.transpose(0, 1)?, &state)?;
    let (later, _) = gru.forward_from(&x.transpose(0, 1)?, &last)?;
    let gradients = ((&logits + later)? * scales)?.sum_all()?.backward()?;
    let values = |tensor: &Tensor| tensor.flatten_all()?.to_device(&Device::Cpu)?.to_vec1();
    Ok([
        values(&logits)?,
        values(&last)?,
        values(gradients.get(&weights).unwrap())?,
        values(gradients.get(&x).unwrap())?,
    ])
}

#[test]
fn every_back_end_gives_the_composed_forms_outputs_and_gradients() {
    for backend in common::backends() {
        for (inputs, hidden, classes, size) in
            [(9, 1, 2, (1, 1)), (24, 20, 5, (7, 3)), (70, 33, 6, (4, 37)), (24, 64, 5, (20, 9))]
        {
            let shape = Shape::new(inputs, hidden, classes).unwrap();
            for bits in [false, true] {
                let [found, expected] = [backend, Backend::CpuComposed]
                    .map(|backend| run(backend, shape, size, bits).unwrap());
                for (found, expected) in found.iter().zip(&expected) {
                    assert_eq!(found.len(), expected.len());
                    assert!(
                        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
                        "{backend} at {shape:?}"
                    );
                }
                let moves =
                    |part| found[2][shape.range(part)].iter().any(|gradient| *gradient != 0.0);
                assert!(Part::ALL.into_iter().all(moves), "a part of {shape:?} got no gradient");
            }
        }
    }
}

#[test]
fn tensors_that_do_not_fit_are_refused() {
    let shape = Shape::new(3, 4, 2).unwrap();
    let zeros =
        |dims: &[usize]| Tensor::zeros(dims, candle_core::DType::F32, &Device::Cpu).unwrap();
    assert!(Gru::new(shape, zeros(&[5])).is_err());
    let gru = Gru::new(shape, zeros(&[shape.parameters()])).unwrap();
    assert!(gru.forward_from(&zeros(&[2, 1, 3]), &zeros(&[1, 4])).is_ok());
    assert!(gru.forward_from(&zeros(&[2, 1, 5]), &zeros(&[1, 4])).is_err());
    assert!(gru.forward_from(&zeros(&[2, 1, 3]), &zeros(&[2, 4])).is_err());
}
