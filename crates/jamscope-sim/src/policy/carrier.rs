use rand::RngExt;

use super::{Combat, Policy};
use crate::{Activity, ChannelSet, Error, Rng};

/// A block of channels that stays in one random place while its edges waver, as a modulated
/// carrier's do. It holds its channels, so its class is `combat`.
#[derive(Debug, Clone)]
pub struct Carrier {
    share: f64,
    waver: f64,
    centre: f64,
}

impl Carrier {
    /// Takes this `share` of the band, from 0 to 1. In each slot, its width is off by up to `waver`
    /// times that.
    pub fn new(share: f64, waver: f64) -> Self {
        Self { share, waver, centre: 0.0 }
    }
}

impl Policy for Carrier {
    fn name(&self) -> &str {
        Combat::NAME
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        let width = self.share * jammed.band() as f64;
        let mut waver = || width * self.waver * rng.random_range(-1.0..1.0);
        // Modulation moves a carrier's edges much more than its centre; the eighth is a guess.
        jammed.insert_block(self.centre + waver() / 8.0, width + waver());
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.centre = (0.5 + (1.0 - self.share) * rng.random_range(-0.5..0.5)) * channels as f64;
    }

    fn prepare(&mut self, _: usize) -> Result<(), Error> {
        Error::check("share", &self.share, 0.0..=1.0)?;
        Error::check("waver", &self.waver, 0.0..=1.0)
    }
}
