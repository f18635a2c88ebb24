use std::ops::RangeInclusive;

use rand::RngExt;
use rand_distr::{Distribution, Poisson};

use super::{Idle, Policy};
use crate::{Activity, ChannelSet, Error, Rng};

/// Other people's packets: narrow blocks that come at random times and places. They are not
/// jamming, so their class is `idle`.
#[derive(Debug, Clone)]
pub struct Bursts {
    rate: f64,
    clustering: f64,
    widths: RangeInclusive<usize>,
}

impl Bursts {
    /// The rate that a scenario file gets if it gives none: light traffic.
    pub(crate) const DEFAULT_RATE: f64 = 0.25;
    /// It bounds the work in one slot, and is far above any real traffic's.
    const MAX_CLUSTERING: f64 = 100.0;

    /// Bursts of one channel, `rate` of them in a slot on average.
    pub fn new(rate: f64) -> Self {
        Self { rate, clustering: 1.0, widths: 1..=1 }
    }

    /// Crowds the same number of bursts into one slot in `clustering`.
    #[must_use]
    pub fn with_clustering(self, clustering: f64) -> Self {
        Self { clustering, ..self }
    }

    /// Draws each burst's width from this range of channels.
    #[must_use]
    pub fn with_widths(self, widths: RangeInclusive<usize>) -> Self {
        Self { widths, ..self }
    }
}

impl Policy for Bursts {
    fn name(&self) -> &str {
        Idle::NAME
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        if !rng.random_bool(1.0 / self.clustering) {
            return;
        }
        // Only a rate of zero has no distribution.
        let Ok(count) = Poisson::new(self.rate * self.clustering) else { return };
        for _ in 0..count.sample(rng) as usize {
            let centre = rng.random_range(0.0..jammed.band() as f64);
            jammed.insert_block(centre, rng.random_range(self.widths.clone()) as f64);
        }
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("rate", &self.rate, 0.0..=channels as f64)?;
        Error::check("clustering", &self.clustering, 1.0..=Self::MAX_CLUSTERING)?;
        Error::check("min_width", self.widths.start(), 1..=channels)?;
        Error::check("max_width", self.widths.end(), *self.widths.start()..=channels)
    }
}
