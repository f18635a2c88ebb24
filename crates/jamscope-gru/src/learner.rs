//! One update of the weights from one batch.

use std::fmt::Debug;

use candle_core::{Device, Result, Tensor};
use candle_nn::ParamsAdamW;
use jamscope::data::Batch;

use crate::Recipe;

/// The weights, the optimiser and the carried state of a network in training.
pub(crate) trait Learner: Debug + Send + Sync {
    /// Takes a clipped step of `AdamW` at this rate, unless the outcome is not finite.
    fn step(&mut self, batch: &Batch, rate: f64) -> Result<Outcome>;

    fn weights(&self) -> Result<Vec<f32>>;
}

/// What a batch gave, before the update.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) loss: f32,
    pub(crate) gradient_length: f64,
}

impl Outcome {
    pub(crate) fn is_finite(self) -> bool {
        self.loss.is_finite() && self.gradient_length.is_finite()
    }
}

/// The optimiser's settings, but for the rate, which each step gives.
pub(crate) fn adamw(recipe: &Recipe) -> ParamsAdamW {
    ParamsAdamW { weight_decay: recipe.weight_decay, beta2: 0.99, ..ParamsAdamW::default() }
}

pub(crate) fn upload_inputs(batch: &Batch, device: &Device) -> Result<Tensor> {
    let inputs = batch.inputs.as_standard_layout();
    Tensor::from_slice(inputs.as_slice().unwrap_or_default(), inputs.dim(), device)
}

/// 1 for each sequence that keeps its state from the batch before, and 0 for the others.
pub(crate) fn upload_kept(batch: &Batch, device: &Device) -> Result<Tensor> {
    Tensor::from_iter(batch.continues.iter().map(|&kept| f32::from(kept)), device)
}
