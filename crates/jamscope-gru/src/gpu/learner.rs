//! A whole training step in seven launches, without candle's graph.

use candle_core::{DType, Result, Tensor};
use candle_nn::ParamsAdamW;
use jamscope::data::Batch;
use jamscope::kernel::Shape;

use super::launch::Argument::{Float, Labels, Read, Settings, Write};
use super::launch::{BLOCK, Launch, Sizes, output};
use super::pass::{Gradients, Pass};
use crate::Recipe;
use crate::learner::{Learner, Outcome, adamw, upload_inputs, upload_kept};
use crate::loss::slot_weight;

#[derive(Debug)]
pub(crate) struct FusedLearner {
    shape: Shape,
    clip: f64,
    adamw: ParamsAdamW,
    /// The kernels change this and the moments in place, so neither is ever handed out.
    weights: Tensor,
    moments: Tensor,
    updates: i32,
    state: Option<Tensor>,
}

/// A batch's cross-entropy.
struct Loss {
    /// Its value, as a part for each [`BLOCK`] of slots.
    parts: Tensor,
    d_logits: Tensor,
}

impl FusedLearner {
    pub(crate) fn new(recipe: &Recipe, shape: Shape, weights: &Tensor) -> Result<Self> {
        Ok(Self {
            shape,
            clip: recipe.clip,
            adamw: adamw(recipe),
            weights: weights.detach().force_contiguous()?,
            moments: Tensor::zeros((2, shape.parameters()), DType::F32, weights.device())?,
            updates: 0,
            state: None,
        })
    }

    /// The fields of `Settings` in `update.cuh`, for the next update.
    fn settings(&self, rate: f64) -> [f32; 8] {
        let ParamsAdamW { beta1, beta2, eps, weight_decay, .. } = self.adamw;
        let retention = 1.0 - rate * weight_decay;
        let [mean_scale, square_scale] =
            [beta1, beta2].map(|beta| 1.0 / (1.0 - beta.powi(self.updates + 1)));
        [self.clip, rate, retention, 1.0 - beta1, 1.0 - beta2, mean_scale, square_scale, eps]
            .map(|setting| setting as f32)
    }

    fn update(
        &mut self,
        sizes: Sizes,
        loss: &Loss,
        gradients: &Gradients,
        rate: f64,
    ) -> Result<Outcome> {
        let device = self.weights.device();
        // SAFETY: the loss and the gradients come from a pass of these sizes, the kernel fills the
        // report, and `&mut self` keeps other threads from the weights and the moments.
        let report = unsafe {
            let report = output(&[2], device)?;
            let arguments = [
                Settings(self.settings(rate)),
                Read(&loss.parts),
                Read(&gradients.squares),
                Read(&gradients.weights),
                Write(&self.weights),
                Write(&self.moments),
                Write(&report),
            ];
            Launch::for_each(self.shape.parameters(), "gru_update", sizes, &arguments)
                .run(device)?;
            report.to_vec1::<f32>()?
        };
        let outcome = Outcome { loss: report[0], gradient_length: report[1].into() };
        self.updates += i32::from(outcome.is_finite());
        Ok(outcome)
    }
}

impl Learner for FusedLearner {
    fn step(&mut self, batch: &Batch, rate: f64) -> Result<Outcome> {
        // An upload may wait for the work before it, so all of them go ahead of the first launch.
        let device = self.weights.device();
        let x = upload_inputs(batch, device)?;
        let labels: Vec<u32> = batch.labels.iter().copied().collect();
        let weight = slot_weight(&labels, x.dim(0)? * x.dim(1)?, self.shape.classes())?;
        let labels = Tensor::new(labels, device)?;
        let first = self.state.take().filter(|_| batch.continues.contains(&true));
        let kept = first.as_ref().map(|_| upload_kept(batch, device)).transpose()?;

        let pass = Pass {
            shape: self.shape,
            weights: &self.weights,
            x: &x,
            first: first.as_ref(),
            kept: kept.as_ref(),
        };
        let (outputs, tape) = pass.record()?;
        let sizes = tape.sizes();
        // SAFETY: the logits come from a pass of these sizes, `slot_weight` has counted the labels,
        // and the kernel fills both new arrays.
        let loss = unsafe {
            let parts = output(&[sizes.slots().div_ceil(BLOCK)], device)?;
            let d_logits = output(outputs.logits.dims(), device)?;
            let arguments = [
                Float(weight),
                Read(&outputs.logits),
                Labels(&labels),
                Write(&d_logits),
                Write(&parts),
            ];
            Launch::for_each(sizes.slots(), "gru_loss", sizes, &arguments).run(device)?;
            Loss { parts, d_logits }
        };
        self.state = Some(outputs.last);
        self.update(sizes, &loss, &tape.backward(&loss.d_logits)?, rate)
    }

    fn weights(&self) -> Result<Vec<f32>> {
        self.weights.to_vec1()
    }
}
