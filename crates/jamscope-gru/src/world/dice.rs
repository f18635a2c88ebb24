//! The few kinds of draw that the mixture is written in.

use std::ops::RangeInclusive;

use jamscope::sim::Rng;
use rand::RngExt;

pub(super) struct Dice(pub Rng);

impl Dice {
    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub(super) fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.0.random_range(0..N)]
    }

    pub(super) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    /// Zero, or with some probability anything up to `most`.
    pub(super) fn sometimes(&mut self, probability: f64, most: f64) -> f64 {
        if self.chance(probability) { self.between(0.0, most) } else { 0.0 }
    }

    /// A whole number whose logarithm is uniform, so that small ones are as well covered as large.
    pub(super) fn spread(&mut self, range: RangeInclusive<usize>) -> usize {
        let low = *range.start();
        let high = *range.end().max(range.start());
        (self.between((low as f64).ln(), (high as f64 + 1.0).ln()).exp() as usize).clamp(low, high)
    }
}
