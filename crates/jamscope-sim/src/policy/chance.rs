use rand::RngExt;

use super::Policy;
use crate::{Activity, ChannelSet, Error, Rng};

/// Lets a policy jam in each slot only with some probability. Skipped slots keep its name.
#[derive(Debug, Clone)]
pub struct Chance {
    /// The policy, which moves on whether or not it jams.
    pub inner: Box<dyn Policy>,
    /// The probability of jamming in a slot.
    pub probability: f64,
}

impl Policy for Chance {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        self.inner.jam(activity, rng, jammed);
        if !rng.random_bool(self.probability) {
            jammed.clear();
        }
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.inner.start(channels, rng);
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("probability", &self.probability, 0.0..=1.0)?;
        self.inner.prepare(channels)
    }
}
