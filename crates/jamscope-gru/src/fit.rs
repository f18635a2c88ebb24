//! Gradient descent, one batch at a time.

use candle_core::{DType, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use jamscope::data::Batch;
use jamscope::kernel::{Shape, Weights};
use jamscope::sim::Seed;

use crate::loss::cross_entropy;
use crate::{Backend, Error, Gru, Recipe};

/// How far training has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// The updates made so far.
    pub batch: usize,
    /// The updates to make in all.
    pub batches: usize,
    /// The last batch's mean cross-entropy.
    pub loss: f32,
}

/// A network in training, for a loop of your own. [`Trainer`](crate::Trainer) has the usual ones.
#[derive(Debug)]
pub struct Fit {
    recipe: Recipe,
    shape: Shape,
    /// All parameters in one variable, so that an update is few operations, in a fixed order.
    weights: Var,
    gru: Gru,
    optimizer: AdamW,
    state: Option<Tensor>,
    batch: usize,
}

impl Fit {
    /// Starts from random weights.
    ///
    /// # Errors
    /// If the recipe or a size is out of range, or the device fails.
    pub fn new(
        recipe: Recipe,
        inputs: usize,
        classes: usize,
        seed: Seed,
        backend: Backend,
    ) -> Result<Self, Error> {
        recipe.check()?;
        // Freeing one large block teaches glibc to keep candle's temporaries mapped. Otherwise it
        // hands them back after each update, and faulting them in again costs a third of the time.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
        let shape = Shape::new(inputs, recipe.hidden, classes)?;
        let weights = Var::new(Gru::initial_weights(shape, &mut seed.rng()), &backend.device()?)?;
        let params = ParamsAdamW {
            weight_decay: recipe.weight_decay,
            beta2: 0.99,
            ..ParamsAdamW::default()
        };
        let optimizer = AdamW::new(vec![weights.clone()], params)?;
        let gru = Gru::new(shape, weights.as_tensor().clone())?.with_form(backend.form());
        Ok(Self { recipe, shape, weights, gru, optimizer, state: None, batch: 0 })
    }

    /// Makes one update, from the cross-entropy of all the batch's labelled outputs.
    ///
    /// # Errors
    /// If the loss or its gradient is not finite, the batch does not fit, or the device fails.
    pub fn step(&mut self, batch: &Batch) -> Result<Progress, Error> {
        let (device, size) = (self.weights.device(), batch.continues.len());
        let standard = batch.inputs.as_standard_layout();
        let inputs =
            Tensor::from_slice(standard.as_slice().unwrap_or_default(), standard.dim(), device)?;
        let state = match self.state.take().filter(|_| batch.continues.contains(&true)) {
            Some(state) => {
                let kept =
                    Tensor::from_iter(batch.continues.iter().map(|&kept| f32::from(kept)), device)?;
                state.broadcast_mul(&kept.unsqueeze(1)?)?
            }
            None => Tensor::zeros((size, self.shape.hidden()), DType::F32, device)?,
        };
        let (logits, state) = self.gru.forward_from(&inputs, &state)?;
        let loss = cross_entropy(&logits, batch.labels.iter().copied().collect())?;
        self.state = Some(state);
        self.batch += 1;

        let mut gradients = loss.backward()?;
        let gradient = gradients
            .remove(&self.weights)
            .ok_or_else(|| candle_core::Error::msg("the weights got no gradient"))?;
        let norm = f64::from(gradient.sqr()?.sum_all()?.to_scalar::<f32>()?).sqrt();
        let loss = loss.to_scalar::<f32>()?;
        if !(loss.is_finite() && norm.is_finite()) {
            return Err(Error::Diverged { batch: self.batch });
        }
        let clipped = if norm > self.recipe.clip {
            (gradient * (self.recipe.clip / norm))?
        } else {
            gradient
        };
        gradients.insert(&self.weights, clipped);
        self.optimizer.set_learning_rate(self.recipe.rate(self.batch - 1));
        self.optimizer.step(&gradients)?;
        Ok(Progress { batch: self.batch, batches: self.recipe.batches, loss })
    }

    /// The weights as they are now.
    ///
    /// # Errors
    /// If one is not finite, or the device fails.
    pub fn weights(&self) -> Result<Weights, Error> {
        Ok(Weights::new(self.shape, self.weights.to_vec1()?)?)
    }
}
