//! Training through candle's own graph.

use candle_core::{DType, Error, Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer};
use jamscope::data::Batch;
use jamscope::kernel::Shape;

use crate::learner::{Learner, Outcome, adamw, upload_inputs, upload_kept};
use crate::loss::cross_entropy;
use crate::{Form, Gru, Recipe};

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
