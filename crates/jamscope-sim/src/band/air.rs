//! What is on the air in one slot, and what puts it there.

use std::fmt::Debug;
use std::ops::Range;

use dyn_clone::DynClone;

use crate::{Error, Rng};

/// The power in each channel in one slot, as a multiple of the mean noise.
#[derive(Debug, Clone)]
pub(super) struct Air {
    /// Modulated signals, whose measured power scatters as that of noise does.
    pub(super) modulated: Vec<f32>,
    /// Signals that are measured at their true power.
    pub(super) tones: Vec<f32>,
}

impl Air {
    pub(super) fn new(channels: usize) -> Self {
        Self { modulated: vec![0.0; channels], tones: vec![0.0; channels] }
    }

    pub(super) fn channels(&self) -> usize {
        self.tones.len()
    }

    pub(super) fn clear(&mut self) {
        self.modulated.fill(0.0);
        self.tones.fill(0.0);
    }

    /// Adds a modulated signal that has the same power in each of its channels.
    pub(super) fn add(&mut self, channels: Range<usize>, power: f32) {
        self.modulated[channels].iter_mut().for_each(|cell| *cell += power);
    }
}

/// An occupant at work.
pub(super) trait Emitter: DynClone + Debug + Send + Sync {
    /// Adds what it sends in the next slot.
    fn emit(&mut self, rng: &mut Rng, air: &mut Air);
}

dyn_clone::clone_trait_object!(Emitter);

/// The channels of an occupant, once they are known to lie in the band.
pub(super) fn place(first: usize, width: usize, channels: usize) -> Result<Range<usize>, Error> {
    Error::check("first", &first, 0..=channels - 1)?;
    Error::check("width", &width, 1..=channels - first)?;
    Ok(first..first + width)
}
