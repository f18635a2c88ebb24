//! The launches and the kernels, run on the host, against the CPU's own kernel.

#[path = "../../tests/common/compare.rs"]
mod compare;

use candle_core::{Device, Result, Tensor, Var};
use compare::{assert_close, draw, draw_batch, shape, values};
use jamscope::sim::Seed;

use super::learner::FusedLearner;
use super::{op, pass};
use crate::graph_learner::GraphLearner;
use crate::learner::Learner;
use crate::{Form, Gru, Recipe};

#[test]
fn the_kernels_take_the_sizes_that_the_manual_gives() {
    for (hidden, most_inputs) in [(32, 704), (64, 640), (128, 512)] {
        assert!(pass::fits(shape(most_inputs, hidden, 255)));
        assert!(!pass::fits(shape(most_inputs + 1, hidden, 2)));
    }
    assert!(!pass::fits(shape(1, 129, 2)));
}

#[test]
#[ignore = "needs a C++20 compiler"]
fn the_cuda_kernels_give_the_cpus_outputs_and_gradients() -> Result<()> {
    let rng = &mut Seed::new(1).rng();
    for (shape, steps, batch) in [
        (shape(1, 1, 2), 1, 1),
        // The built-in shape, with more tiles of x than warps.
        (shape(76, 64, 6), 3, 3),
        // Full tiles of sequences, and then a partial one.
        (shape(24, 20, 5), 2, 35),
        // More steps than the backward kernel fetches at once, and no whole vectors.
        (shape(7, 33, 3), 18, 2),
        // The widest kernels, with more than one patch of units and of classes.
        (shape(5, 100, 70), 2, 1),
    ] {
        let weights = Var::new(Gru::initial_weights(shape, rng), &Device::Cpu)?;
        let x = Var::from_tensor(&draw(&[steps, batch, shape.inputs()], rng, &Device::Cpu)?)?;
        let state = draw(&[batch, shape.hidden()], rng, &Device::Cpu)?;
        let scales = draw(&[steps, batch, shape.classes()], rng, &Device::Cpu)?;
        let results = |(logits, last): (Tensor, Tensor)| -> Result<Vec<f32>> {
            let gradients = (&logits * &scales)?.sum_all()?.backward()?;
            let all =
                [&logits, &last, gradients.get(&weights).unwrap(), gradients.get(&x).unwrap()];
            Ok(all.map(values).concat())
        };
        let found = results(op::forward(shape, &weights, &x, Some(&state))?)?;
        let gru = Gru::new(shape, weights.as_tensor().clone())?;
        assert_close(&found, &results(gru.forward_from(&x, &state)?)?, 1e-4, &format!("{shape:?}"));
    }
    Ok(())
}

#[test]
#[ignore = "needs a C++20 compiler"]
fn the_cuda_kernels_make_the_cpus_updates() -> Result<()> {
    let rng = &mut Seed::new(2).rng();
    let shape = shape(5, 8, 3);
    // AdamW hardly depends on the gradient's scale, unless that is near its ε. So the clip is tiny.
    let recipe = Recipe { clip: 1e-6, ..Recipe::paper() };
    let weights = Tensor::new(Gru::initial_weights(shape, rng), &Device::Cpu)?;
    let mut fused = FusedLearner::new(&recipe, shape, &weights)?;
    let mut reference = GraphLearner::new(&recipe, shape, &weights, Form::Fused)?;

    for (continues, is_sound) in [
        ([false, false, false], true),
        ([true, false, true], true),
        ([true, true, true], false),
        ([false, false, false], true),
    ] {
        let mut batch = draw_batch(shape, 4, continues.into(), rng);
        if is_sound {
            let found = fused.step(&batch, 0.03)?;
            let expected = reference.step(&batch, 0.03)?;
            assert!((found.loss - expected.loss).abs() < 1e-5);
            assert!((found.gradient_length - expected.gradient_length).abs() < 1e-5);
        } else {
            // The reference skips this batch, so the fused learner must keep no trace of it.
            batch.inputs.fill(f32::NAN);
            assert!(!fused.step(&batch, 0.03)?.is_finite());
        }
        assert_close(&fused.weights()?, &reference.weights()?, 1e-5, "the weights");
    }
    Ok(())
}
