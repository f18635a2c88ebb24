//! Each back end against the CPU.

mod common;
#[path = "common/compare.rs"]
mod compare;

use std::sync::mpsc::sync_channel;
use std::thread;

use candle_core::{Device, Module, Tensor, Var};
use compare::{assert_close, draw, draw_batch, shape, values};
use jamscope::Model;
use jamscope::data::Encoding;
use jamscope::kernel::{Part, Shape, Weights};
use jamscope::sim::Seed;
use jamscope_gru::{Backend, Error, Fit, Form, Gru, Recipe, world};

/// The bound on a logit's error that the manual gives.
const TOLERANCE: f32 = 1e-4;

#[derive(Debug, Clone, Copy)]
struct Case {
    shape: Shape,
    steps: usize,
    batch: usize,
    /// Whether every input is 0 or 1, for which the CPU has a path of its own.
    bits: bool,
}

struct Results {
    logits: Vec<f32>,
    last: Vec<f32>,
    d_weights: Vec<f32>,
    d_inputs: Vec<f32>,
}

impl Case {
    fn new(shape: Shape, steps: usize, batch: usize) -> Self {
        Self { shape, steps, batch, bits: false }
    }

    fn run(self, backend: Backend) -> Result<Results, Error> {
        let Self { shape, steps, batch, bits } = self;
        let device = &backend.device()?;
        let rng = &mut Seed::new(1).rng();
        let weights = Var::new(Gru::initial_weights(shape, rng), device)?;
        let x = draw(&[batch, steps, shape.inputs()], rng, device)?;
        let x = Var::from_tensor(&if bits { x.gt(0.5)?.to_dtype(x.dtype())? } else { x })?;
        let state = draw(&[batch, shape.hidden()], rng, device)?;
        let scales = draw(&[steps, batch, shape.classes()], rng, device)?;

        let gru = Gru::new(shape, weights.as_tensor().clone())?.with_form(backend.form());
        assert_eq!(gru.form(), backend.form(), "{backend} fell back at {shape:?}");
        // The input is strided, and a second pass is recorded before the first is taken back.
        let (logits, last) = gru.forward_from(&x.transpose(0, 1)?, &state)?;
        let (later, _) = gru.forward_from(&x.transpose(0, 1)?, &last)?;
        let gradients = ((&logits + later)? * scales)?.sum_all()?.backward()?;
        Ok(Results {
            logits: values(&logits),
            last: values(&last),
            d_weights: values(gradients.get(&weights).unwrap()),
            d_inputs: values(gradients.get(&x).unwrap()),
        })
    }

    /// Compares a back end with the composed form on the CPU.
    fn check(self, backend: Backend, d_weights_tolerance: f32) {
        let found = self.run(backend).unwrap();
        let expected = self.run(Backend::CpuComposed).unwrap();
        let what = &format!("{backend} at {self:?}");
        assert_close(&found.logits, &expected.logits, TOLERANCE, what);
        assert_close(&found.last, &expected.last, TOLERANCE, what);
        assert_close(&found.d_inputs, &expected.d_inputs, TOLERANCE, what);
        assert_close(&found.d_weights, &expected.d_weights, d_weights_tolerance, what);
        let moves = |part| found.d_weights[self.shape.range(part)].iter().any(|&d| d != 0.0);
        assert!(Part::ALL.into_iter().all(moves), "{what}: a part got no gradient");
    }
}

fn random_weights(shape: Shape) -> Weights {
    Weights::new(shape, Gru::initial_weights(shape, &mut Seed::new(2).rng())).unwrap()
}

#[test]
fn small_passes_give_the_composed_forms_outputs_and_gradients() {
    for backend in common::backends() {
        for case in [
            Case::new(shape(9, 1, 2), 1, 1),
            Case::new(shape(24, 20, 5), 7, 3),
            Case::new(shape(70, 33, 6), 4, 37),
            Case::new(shape(24, 64, 5), 20, 9),
            Case::new(shape(76, 64, 6), 5, 4),
            // This takes all the shared memory that the fused kernels may have.
            Case::new(shape(512, 128, 70), 2, 3),
        ] {
            case.check(backend, TOLERANCE);
            Case { bits: true, ..case }.check(backend, TOLERANCE);
        }
    }
}

#[test]
fn large_passes_give_the_composed_forms_outputs_and_gradients() {
    for backend in common::backends() {
        for case in [
            Case::new(shape(24, 64, 5), 20, 256),
            Case::new(shape(76, 64, 6), 64, 64),
            Case::new(shape(7, 33, 3), 2, 4099),
        ] {
            // These gradients are sums over thousands of slots, and reach a hundred or so.
            case.check(backend, 1e-3);
        }
    }
}

#[test]
fn the_built_in_model_gives_the_cpus_logits_over_whole_traces() -> Result<(), Error> {
    let weights = Model::builtin().weights();
    for backend in common::backends() {
        for seed in 0..8 {
            let features = Encoding::Relational.encode(&world::trace(Seed::new(seed)).slots)?;
            let logits = |backend: Backend| -> Result<_, Error> {
                let x = Tensor::from_iter(features.iter().copied(), &backend.device()?)?;
                let x = x.reshape((features.nrows(), 1, ()))?;
                Ok(values(&Gru::from_weights(weights, backend)?.forward(&x)?))
            };
            let reference =
                if backend == Backend::Cpu { Backend::CpuComposed } else { Backend::Cpu };
            assert_close(&logits(backend)?, &logits(reference)?, TOLERANCE, &backend.to_string());
        }
    }
    Ok(())
}

#[test]
fn small_updates_follow_the_cpus_and_repeat_exactly() -> Result<(), Error> {
    let shape = shape(76, 64, 6);
    let recipe = Recipe { batches: 5, clip: 0.05, ..Recipe::builtin() };
    let losses = |backend| -> Result<Vec<f32>, Error> {
        let mut fit = Fit::new(recipe, shape.inputs(), shape.classes(), Seed::new(3), backend)?;
        // Each loss on the same batch shows the update before it.
        let batch = draw_batch(shape, 18, vec![true, false, true], &mut Seed::new(4).rng());
        (0..recipe.batches).map(|_| Ok(fit.step(&batch)?.loss)).collect()
    };
    let expected = losses(Backend::CpuComposed)?;
    assert!(expected[4] < expected[0] - 0.1);
    for backend in common::backends() {
        let found = losses(backend)?;
        assert_close(&found, &expected, TOLERANCE, &backend.to_string());
        if backend.form() == Form::Fused {
            assert_eq!(found, losses(backend)?, "{backend}");
        }
    }
    Ok(())
}

#[test]
fn a_network_too_large_for_the_gpus_kernels_says_that_it_is_composed() -> Result<(), Error> {
    let shape = shape(3, 129, 2);
    let recipe = Recipe { hidden: shape.hidden(), ..Recipe::paper() };
    let batch = draw_batch(shape, 2, vec![false], &mut Seed::new(5).rng());
    for backend in common::backends() {
        let expected = if backend == Backend::Cpu { Form::Fused } else { Form::Composed };
        assert_eq!(Gru::from_weights(&random_weights(shape), backend)?.form(), expected);
        assert_eq!(Fit::new(recipe, 3, 2, Seed::new(5), backend)?.step(&batch)?.form, expected);
    }
    Ok(())
}

#[test]
fn another_thread_can_read_a_pass_that_is_still_running() -> Result<(), Error> {
    let weights = random_weights(shape(4, 32, 2));
    // One long sequence keeps a GPU busy well after the call has returned.
    let inputs = draw(&[3000, 1, 4], &mut Seed::new(6).rng(), &Device::Cpu)?;
    let expected = values(&Gru::from_weights(&weights, Backend::Cpu)?.forward(&inputs)?);
    for backend in common::backends() {
        let gru = Gru::from_weights(&weights, backend)?;
        let x = inputs.to_device(&backend.device()?)?;
        let (sender, receiver) = sync_channel(0);
        thread::scope(|scope| {
            scope.spawn(move || (0..4).try_for_each(|_| sender.send(gru.forward(&x).unwrap())));
            for logits in receiver {
                assert_close(&values(&logits), &expected, TOLERANCE, &backend.to_string());
            }
        });
    }
    Ok(())
}

#[test]
fn threads_can_run_different_shapes_at_once() {
    // Two pairs share a kernel, and need different amounts of shared memory.
    let shapes = [shape(3, 64, 2), shape(600, 64, 6), shape(24, 100, 5), shape(512, 128, 5)];
    for backend in common::backends() {
        thread::scope(|scope| {
            for case in shapes.map(|shape| Case::new(shape, 3, 5)) {
                scope.spawn(move || (0..20).for_each(|_| case.check(backend, TOLERANCE)));
            }
        });
    }
}

#[cfg(feature = "cuda")]
#[test]
fn the_fused_form_refuses_a_device_with_a_stream_for_each_thread() -> Result<(), Error> {
    if common::backends().any(|backend| backend == Backend::CudaFused) {
        let device = &Device::new_cuda(0)?;
        let shape = shape(3, 4, 2);
        let gru = Gru::new(shape, Tensor::new(random_weights(shape).values(), device)?)?;
        let x = draw(&[2, 1, 3], &mut Seed::new(7).rng(), device)?;
        gru.forward(&x)?;
        let error = gru.with_form(Form::Fused).forward(&x).unwrap_err();
        assert!(error.to_string().contains("Backend::device"), "{error}");
    }
    Ok(())
}

#[test]
fn tensors_that_do_not_fit_are_refused() {
    let shape = shape(3, 4, 2);
    let zeros =
        |dims: &[usize]| Tensor::zeros(dims, candle_core::DType::F32, &Device::Cpu).unwrap();
    assert!(Gru::new(shape, zeros(&[5])).is_err());
    let gru = Gru::new(shape, zeros(&[shape.parameters()])).unwrap();
    assert!(gru.forward_from(&zeros(&[2, 1, 3]), &zeros(&[1, 4])).is_ok());
    assert!(gru.forward_from(&zeros(&[2, 1, 5]), &zeros(&[1, 4])).is_err());
    assert!(gru.forward_from(&zeros(&[2, 1, 3]), &zeros(&[2, 4])).is_err());
}
