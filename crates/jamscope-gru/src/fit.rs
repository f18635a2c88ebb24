//! Gradient descent, one batch at a time.

use candle_core::Tensor;
use jamscope::data::Batch;
use jamscope::kernel::{Shape, Weights};
use jamscope::sim::Seed;

use crate::graph_learner::GraphLearner;
use crate::learner::Learner;
use crate::{Backend, Error, Form, Gru, Recipe};

/// How far training has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The updates made so far.
    pub batch: usize,
    /// The updates to make in all.
    pub batches: usize,
    /// The last batch's mean cross-entropy.
    pub loss: f32,
    /// The form that runs. It differs from [`Backend::form`] if the network is too large for that.
    pub form: Form,
}

/// A network in training, for a loop of your own. [`Trainer`](crate::Trainer) has the usual ones.
#[derive(Debug)]
pub struct Fit {
    recipe: Recipe,
    shape: Shape,
    form: Form,
    learner: Box<dyn Learner>,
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
        let shape = Shape::new(inputs, recipe.hidden, classes)?;
        let weights =
            Tensor::new(Gru::initial_weights(shape, &mut seed.rng()), &backend.device()?)?;
        let form = backend.form().or_composed(shape, weights.device());
        let learner: Box<dyn Learner> = match form {
            #[cfg(feature = "cuda")]
            Form::Fused if weights.device().is_cuda() => {
                Box::new(crate::gpu::FusedLearner::new(&recipe, shape, &weights)?)
            }
            _ => Box::new(GraphLearner::new(&recipe, shape, &weights, form)?),
        };
        Ok(Self { recipe, shape, form, learner, batch: 0 })
    }

    /// Makes one update, from the cross-entropy of all the batch's labelled outputs.
    ///
    /// # Errors
    /// If the loss or its gradient is not finite, the batch does not fit, or the device fails.
    pub fn step(&mut self, batch: &Batch) -> Result<Progress, Error> {
        let outcome = self.learner.step(batch, self.recipe.rate(self.batch))?;
        self.batch += 1;
        if !outcome.is_finite() {
            return Err(Error::Diverged { batch: self.batch });
        }
        Ok(Progress {
            batch: self.batch,
            batches: self.recipe.batches,
            loss: outcome.loss,
            form: self.form,
        })
    }

    /// The weights as they are now.
    ///
    /// # Errors
    /// If one is not finite, or the device fails.
    pub fn weights(&self) -> Result<Weights, Error> {
        Ok(Weights::new(self.shape, self.learner.weights()?)?)
    }
}
