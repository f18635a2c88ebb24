//! The network as a candle module.

use candle_core::{Module, Result, Tensor, bail};
use jamscope::kernel::{Shape, Weights};
use jamscope::sim::Rng;
use rand_distr::{Distribution, Uniform};

use crate::tensors::{check_inputs, part};
use crate::{Backend, Error, Form, composed, fused};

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

    /// The same network, computed in this form if its device has it at this size.
    #[must_use]
    pub fn with_form(self, form: Form) -> Self {
        Self { form: form.or_composed(self.shape, self.weights.device()), ..self }
    }

    /// The form that really runs, which is composed if the network is too large to be fused.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Runs on from `state` (batch, hidden), and returns the logits and the last state. No gradient
    /// flows through either state, so calls in a row truncate backpropagation through time.
    ///
    /// # Errors
    /// If the tensors do not fit the network or each other, or the device fails.
    pub fn forward_from(&self, inputs: &Tensor, state: &Tensor) -> Result<(Tensor, Tensor)> {
        self.run(inputs, Some(state))
    }

    /// Runs from `state`, or else from zeros, which the GPU's kernel has no need to read.
    fn run(&self, inputs: &Tensor, state: Option<&Tensor>) -> Result<(Tensor, Tensor)> {
        let Self { shape, ref weights, form, ref tapes } = *self;
        check_inputs(shape, inputs, state)?;
        let state_or_zeros = || match state {
            Some(state) => Ok(state.detach()),
            None => {
                Tensor::zeros((inputs.dim(1)?, shape.hidden()), inputs.dtype(), inputs.device())
            }
        };
        match form {
            #[cfg(feature = "cuda")]
            Form::Fused if weights.device().is_cuda() => {
                crate::gpu::forward(shape, weights, inputs, state)
            }
            Form::Fused => fused::forward(shape, tapes, weights, inputs, &state_or_zeros()?),
            Form::Composed => {
                composed::forward(|name| part(shape, weights, name), inputs, state_or_zeros()?)
            }
        }
    }
}

impl Module for Gru {
    fn forward(&self, inputs: &Tensor) -> Result<Tensor> {
        Ok(self.run(inputs, None)?.0)
    }
}
