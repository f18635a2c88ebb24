//! One update of the weights from one batch.

use std::fmt::Debug;

use candle_core::{DType, Device, Error, Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use jamscope::data::Batch;
use jamscope::kernel::Shape;

use crate::loss::cross_entropy;
use crate::{Form, Gru, Recipe};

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

/// Learns through candle's graph and optimiser, on any device and in either form.
#[derive(Debug)]
pub(crate) struct GraphLearner {
    hidden: usize,
    clip: f64,
    /// All parameters in one variable, so that an update is few operations, in a fixed order.
    weights: Var,
    gru: Gru,
    optimizer: AdamW,
    state: Option<Tensor>,
}

impl GraphLearner {
    pub(crate) fn new(recipe: &Recipe, shape: Shape, weights: &Tensor, form: Form) -> Result<Self> {
        let weights = Var::from_tensor(weights)?;
        Ok(Self {
            hidden: shape.hidden(),
            clip: recipe.clip,
            gru: Gru::new(shape, weights.as_tensor().clone())?.with_form(form),
            optimizer: AdamW::new(vec![weights.clone()], adamw(recipe))?,
            weights,
            state: None,
        })
    }
}

impl Learner for GraphLearner {
    fn step(&mut self, batch: &Batch, rate: f64) -> Result<Outcome> {
        let device = self.weights.device();
        let inputs = upload_inputs(batch, device)?;
        let state = match self.state.take().filter(|_| batch.continues.contains(&true)) {
            Some(state) => state.broadcast_mul(&upload_kept(batch, device)?.unsqueeze(1)?)?,
            None => Tensor::zeros((batch.continues.len(), self.hidden), DType::F32, device)?,
        };
        let (logits, state) = self.gru.forward_from(&inputs, &state)?;
        let loss = cross_entropy(&logits, batch.labels.iter().copied().collect())?;
        self.state = Some(state);

        let mut gradients = loss.backward()?;
        let gradient = gradients
            .remove(&self.weights)
            .ok_or_else(|| Error::msg("the weights got no gradient"))?;
        let length = f64::from(gradient.sqr()?.sum_all()?.to_scalar::<f32>()?).sqrt();
        let outcome = Outcome { loss: loss.to_scalar()?, gradient_length: length };
        if outcome.is_finite() {
            let clipped =
                if length > self.clip { (gradient * (self.clip / length))? } else { gradient };
            gradients.insert(&self.weights, clipped);
            self.optimizer.set_learning_rate(rate);
            self.optimizer.step(&gradients)?;
        }
        Ok(outcome)
    }

    fn weights(&self) -> Result<Vec<f32>> {
        self.weights.to_vec1()
    }
}
