//! The inputs that the benchmarks share: the paper's band of 12 channels, and its five classes.

#![expect(clippy::missing_panics_doc, reason = "a benchmark that cannot be set up should stop")]

use candle_core::{Device, Tensor};
use jamscope::data::{Batch, Encoding, Examples, Trace, Windows};
use jamscope::kernel::{Shape, Weights};
use jamscope::sim::{Params, Scenario, Seed, Slot};
use jamscope::{Memory, Model};
use jamscope_gru::{Backend, Fit, Gru, Recipe};

/// The paper's C, and the length of a training window.
pub const WINDOW: usize = 20;

/// A trace of the paper's world, on a band of any size.
pub fn trace(channels: usize, slots: usize) -> Trace {
    let scenario = Scenario::new(Params { channels, ..Params::default() }).unwrap();
    Trace::simulate(&scenario, Seed::new(1), slots)
}

/// The paper's 24 inputs for each slot of a trace, as the kernel takes them.
pub fn bits(slots: usize) -> Vec<u64> {
    let word = |slot: &Slot| slot.paper_bits().unwrap().map(|bit| 1 << bit).sum::<u64>();
    trace(12, slots).slots.iter().map(word).collect()
}

/// An untrained model for that band. Its weights are large enough to work the gates hard.
pub fn model(encoding: Encoding, hidden: usize, memory: Memory) -> Model {
    let classes = trace(12, 1).classes;
    let shape = Shape::new(encoding.features(12), hidden, classes.len()).unwrap();
    let values = Gru::initial_weights(shape, &mut Seed::new(2).rng())
        .iter()
        .map(|weight| 3.0 * weight)
        .collect();
    Model::new(Weights::new(shape, values).unwrap().rounded(), encoding, memory, classes).unwrap()
}

/// A network in training, and a batch of windows for it.
pub fn training(hidden: usize, batch_size: usize, backend: Backend) -> (Fit, Batch) {
    jamscope_gru::keep_freed_memory();
    let examples = [Examples::new(&trace(12, 5000), Encoding::Paper).unwrap()];
    let batch = Windows::new(&examples, WINDOW, batch_size, Seed::new(3)).unwrap().next().unwrap();
    let recipe = Recipe { hidden, batch_size, batches: 1_000_000, ..Recipe::paper() };
    (Fit::new(recipe, 24, 5, Seed::new(4), backend).unwrap(), batch)
}

/// A batch's inputs, on a device.
pub fn inputs_on(device: &Device, batch: &Batch) -> Tensor {
    Tensor::from_slice(batch.inputs.as_slice().unwrap(), batch.inputs.dim(), device).unwrap()
}
