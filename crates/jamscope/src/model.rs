//! A trained network, and all that is needed to feed it and read its output.

use std::collections::HashSet;

use jamscope_core::ChannelPlan;
use jamscope_data::Encoding;
use jamscope_kernel::{Network, Precision, Weights, Window};

use crate::{Error, Verdict};

/// Far above any trained weight, and far below those whose sums would overflow.
const MAX_WEIGHT: f32 = 1e9;

/// How much of the past a verdict reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memory {
    /// All of it: the state is carried from slot to slot.
    Carried,
    /// The last C slots, from a zero state.
    Window(usize),
}

/// A trained recogniser.
#[derive(Debug, Clone)]
pub struct Model {
    weights: Weights,
    network: Network,
    encoding: Encoding,
    memory: Memory,
    classes: Vec<String>,
    training: serde_json::Value,
}

impl Model {
    /// Joins weights to what they were trained for.
    ///
    /// # Errors
    /// If they do not fit the encoding or the classes, a class's name is empty, repeated or
    /// `unknown`, or a weight or the window is out of range.
    pub fn new(
        weights: Weights,
        encoding: Encoding,
        memory: Memory,
        classes: Vec<String>,
    ) -> Result<Self, Error> {
        let shape = weights.shape();
        let mut seen = HashSet::from(["", Verdict::UNKNOWN]);
        let malformed = |text| Err(Error::Malformed(text));
        if shape.inputs() != encoding.features(encoding.band_for(shape.inputs()).unwrap_or(1)) {
            return malformed(format!(
                "the {encoding} encoding cannot give {} inputs",
                shape.inputs()
            ));
        }
        if shape.classes() != classes.len() {
            return malformed(format!(
                "it has {} outputs for {} classes",
                shape.classes(),
                classes.len()
            ));
        }
        if let Some(name) = classes.iter().find(|name| !seen.insert(name)) {
            return malformed(format!("the class name {name:?} is reserved or repeated"));
        }
        if weights.values().iter().any(|weight| weight.abs() > MAX_WEIGHT) {
            return malformed(format!("a weight is larger than {MAX_WEIGHT:e}"));
        }
        if let Memory::Window(len) = memory {
            Window::check_len(len)?;
        }
        let network = Network::new(&weights);
        Ok(Self { weights, network, encoding, memory, classes, training: serde_json::Value::Null })
    }

    /// Attaches a record of how it was trained. It is saved with the model, and never acted on.
    #[must_use]
    pub fn with_training(self, training: serde_json::Value) -> Self {
        Self { training, ..self }
    }

    /// The same model, computed in another precision. Models load in [`Precision::Float`].
    #[must_use]
    pub fn with_precision(self, precision: Precision) -> Self {
        Self { network: Network::with_precision(&self.weights, precision), ..self }
    }

    /// The record of how it was trained.
    pub fn training(&self) -> &serde_json::Value {
        &self.training
    }

    /// The parameters.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The parameters, ready for the kernel.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// How slots become its inputs.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// How much of the past a verdict reads.
    pub fn memory(&self) -> Memory {
        self.memory
    }

    /// The policies that it can name, in the order of its outputs.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The one size of band that it takes, if it is tied to one.
    pub fn channels(&self) -> Option<usize> {
        self.encoding.band_for(self.weights.shape().inputs())
    }

    pub(crate) fn check_band(&self, channels: usize) -> Result<(), Error> {
        ChannelPlan::check_size(channels)?;
        let other = self.channels().filter(|&tied| tied != channels);
        other.map_or(Ok(()), |model| Err(Error::ModelBand { model, input: channels }))
    }

    /// Checks that it can read a recording of so many channels, with or without the users' own.
    ///
    /// # Errors
    /// If it is tied to another number of channels, or needs the users' and there are none.
    pub fn check_input(&self, channels: usize, has_users: bool) -> Result<(), Error> {
        self.check_band(channels)?;
        if self.encoding.needs_users() && !has_users { Err(Error::NoUsers) } else { Ok(()) }
    }
}
