//! A slow, bounded, random change: the shape of fading, drift and a varying load.

use rand::RngExt;

use crate::Rng;

/// A value from -1 to 1 that moves in straight lines between random targets.
#[derive(Debug, Clone)]
pub(super) struct Wander {
    mean_slots: usize,
    value: f64,
    slope: f64,
    slots_left: usize,
}

impl Wander {
    /// Each line takes from a half to one and a half times `mean_slots`, so nothing is periodic.
    pub(super) fn new(mean_slots: usize, rng: &mut Rng) -> Self {
        Self { mean_slots, value: rng.random_range(-1.0..=1.0), slope: 0.0, slots_left: 0 }
    }

    /// The value in the next slot.
    pub(super) fn step(&mut self, rng: &mut Rng) -> f64 {
        if self.slots_left == 0 {
            let slots = (self.mean_slots as f64 * rng.random_range(0.5..1.5)).ceil();
            let target: f64 = rng.random_range(-1.0..=1.0);
            self.slope = (target - self.value) / slots;
            self.slots_left = slots as usize;
        }
        self.slots_left -= 1;
        self.value += self.slope;
        self.value
    }
}
