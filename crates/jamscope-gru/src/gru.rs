//! The network as a candle module.

use candle_core::{Module, Result, Tensor, bail};
use jamscope::kernel::{Part, Shape, Weights};
use jamscope::sim::Rng;
use rand_distr::{Distribution, Uniform};

use crate::{Backend, Error, composed, fused};

/// How the cell is computed. Both forms give the same function and the same gradients.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// From tensor operations, step by step. It is the readable reference, and runs on any device.
    Composed,
    /// As one custom operation over the whole sequence, where the device has one that fits.
    Fused,
}

/// The paper's GRU, whose reset gate acts before the recurrent product, and its linear head.
///
/// As a [`Module`] it maps inputs (steps, batch, inputs) to logits (steps, batch, classes), from a
/// zero state.
#[derive(Debug, Clone)]
pub struct Gru {
    shape: Shape,
    weights: Tensor,
    form: Form,
    tapes: fused::Tapes,
}

impl Gru {
    /// A network on one flat tensor, laid out as [`Weights`] are. Pass a `Var`'s tensor to train it.
    /// The form is fused on the CPU, and composed elsewhere.
    ///
    /// # Errors
    /// If the tensor does not fit the shape.
    pub fn new(shape: Shape, weights: Tensor) -> Result<Self> {
        if weights.dims() != [shape.parameters()] {
            bail!("{shape:?} needs {} weights, not {:?}", shape.parameters(), weights.dims());
        }
        let form = if weights.device().is_cpu() { Form::Fused } else { Form::Composed };
        Ok(Self { shape, weights, form, tapes: fused::Tapes::default() })
    }

    /// A trained network, for batched inference on a back end.
    ///
    /// # Errors
    /// If the back end is not to be had.
    pub fn from_weights(weights: &Weights, backend: Backend) -> std::result::Result<Self, Error> {
        let tensor = Tensor::new(weights.values(), &backend.device()?)?;
        Ok(Self::new(weights.shape(), tensor)?.with_form(backend.form()))
    }

    /// Weights to start training from, uniform in ±1/√hidden. candle's own generator has no seed.
    #[expect(clippy::missing_panics_doc, reason = "a shape has at least one hidden unit")]
    pub fn initial_weights(shape: Shape, rng: &mut Rng) -> Vec<f32> {
        let bound = (shape.hidden() as f32).sqrt().recip();
        let uniform = Uniform::new(-bound, bound).expect("the bound is positive");
        uniform.sample_iter(rng).take(shape.parameters()).collect()
    }

    /// The same network, computed in this form.
    #[must_use]
    pub fn with_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Runs on from `state` (batch, hidden), and returns the logits and the last state. No gradient
    /// flows through either state, so calls in a row truncate backpropagation through time.
    ///
    /// # Errors
    /// If the tensors do not fit the network or each other, or the device fails.
    pub fn forward_from(&self, inputs: &Tensor, state: &Tensor) -> Result<(Tensor, Tensor)> {
        let (steps, batch, features) = inputs.dims3()?;
        if steps * batch == 0
            || features != self.shape.inputs()
            || state.dims() != [batch, self.shape.hidden()]
        {
            bail!(
                "inputs {:?} and a state {:?} do not fit {:?}",
                inputs.dims(),
                state.dims(),
                self.shape
            );
        }
        let fused = match self.form {
            Form::Fused if inputs.device().is_cpu() => {
                Some(fused::forward(self.shape, &self.tapes, &self.weights, inputs, state)?)
            }
            #[cfg(feature = "cuda")]
            Form::Fused => crate::gpu::forward(self.shape, &self.weights, inputs, state)?,
            _ => None,
        };
        fused.map_or_else(|| composed::forward(|part| self.part(part), inputs, state.detach()), Ok)
    }

    fn part(&self, part: Part) -> Result<Tensor> {
        let range = self.shape.range(part);
        self.weights.narrow(0, range.start, range.len())?.reshape(self.shape.dims(part))
    }
}

impl Module for Gru {
    fn forward(&self, inputs: &Tensor) -> Result<Tensor> {
        let zeros =
            Tensor::zeros((inputs.dim(1)?, self.shape.hidden()), inputs.dtype(), inputs.device())?;
        Ok(self.forward_from(inputs, &zeros)?.0)
    }
}
