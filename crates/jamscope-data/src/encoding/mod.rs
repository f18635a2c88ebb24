//! How slots become a network's inputs.

#![expect(
    clippy::inline_always,
    reason = "a helper takes on its caller's instruction set only if inlined"
)]

mod correlation;
pub mod paper;
mod profile;
mod relational;

use std::fmt;
use std::str::FromStr;

use jamscope_sim::Slot;
use ndarray::{Array2, aview1};
pub use relational::Relational;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Cause, Error};

/// How slots become a network's inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// The 2L raw bits; see [`paper`].
    Paper,
    /// Features that suit any band; see [`Relational`].
    Relational,
}

impl Encoding {
    /// The version of the features that this release computes. Models record it.
    pub const fn version(self) -> u32 {
        match self {
            Self::Paper | Self::Relational => 1,
        }
    }

    /// The length of one input, on a band of `channels`.
    pub const fn features(self, channels: usize) -> usize {
        match self {
            Self::Paper => 2 * channels,
            Self::Relational => Relational::FEATURES,
        }
    }

    /// Checks that it can hold a slot, which `index` numbers in the error.
    ///
    /// # Errors
    /// If the paper's encoding meets an unobserved cell.
    pub fn check(self, slot: &Slot, index: u64) -> Result<(), Error> {
        if self == Self::Paper { paper::ones(slot, index).map(drop) } else { Ok(()) }
    }

    /// Encodes a trace from its start, as slots × features.
    ///
    /// # Errors
    /// If there are no slots, or the paper's encoding meets an unobserved cell.
    pub fn encode(self, slots: &[Slot]) -> Result<Array2<f32>, Error> {
        let channels = slots.first().ok_or(Cause::Empty)?.channels();
        let (mut encoder, features) = (Encoder::new(self, channels), self.features(channels));
        let mut inputs = Array2::zeros((slots.len(), features));
        for (slot, mut row) in slots.iter().zip(inputs.rows_mut()) {
            row.assign(&aview1(encoder.encode(slot)?));
        }
        Ok(inputs)
    }
}

impl FromStr for Encoding {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Either encoding, slot by slot, as floats.
#[derive(Debug, Clone)]
pub struct Encoder {
    relational: Option<Relational>,
    bits: Vec<f32>,
    slots: u64,
}

impl Encoder {
    /// Starts on a trace with this many channels.
    pub fn new(encoding: Encoding, channels: usize) -> Self {
        let relational = (encoding == Encoding::Relational).then(|| Relational::new(channels));
        Self { relational, bits: vec![0.0; 2 * channels], slots: 0 }
    }

    /// The input for the next slot.
    ///
    /// # Errors
    /// If the paper's encoding meets an unobserved cell.
    pub fn encode(&mut self, slot: &Slot) -> Result<&[f32], Error> {
        if let Some(relational) = &mut self.relational {
            return Ok(relational.encode(slot));
        }
        self.bits.fill(0.0);
        paper::ones(slot, self.slots)?.for_each(|input| self.bits[input] = 1.0);
        self.slots += 1;
        Ok(&self.bits)
    }
}
