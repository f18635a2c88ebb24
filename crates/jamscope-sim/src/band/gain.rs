//! Changes of the receiver's gain, which move every channel alike.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::levels::MAX_DB;
use super::wander::Wander;
use crate::policy::MAX_SLOTS;
use crate::{Error, Rng};

/// How the receiver's gain changes. By default it does not.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gain {
    /// How far it drifts to either side.
    pub drift_db: f64,
    /// The mean time that it takes to drift from one value to the next.
    pub drift_slots: usize,
    /// The size of a step. Steps go up and down in turn, and the first goes either way.
    pub step_db: f64,
    /// The mean time between steps.
    pub step_slots: usize,
}

impl Default for Gain {
    fn default() -> Self {
        Self { drift_db: 0.0, drift_slots: 2000, step_db: 0.0, step_slots: 2000 }
    }
}

impl Gain {
    pub(super) fn start(self, rng: &mut Rng) -> Result<Amplifier, Error> {
        Error::check("drift_db", &self.drift_db, 0.0..=MAX_DB)?;
        Error::check("drift_slots", &self.drift_slots, 1..=MAX_SLOTS)?;
        Error::check("step_db", &self.step_db, 0.0..=MAX_DB)?;
        Error::check("step_slots", &self.step_slots, 1..=MAX_SLOTS)?;
        let drift = Wander::new(self.drift_slots, rng);
        let step_db = if rng.random() { self.step_db } else { -self.step_db };
        Ok(Amplifier { gain: Self { step_db, ..self }, drift, has_stepped: false })
    }
}

/// A gain as it changes.
#[derive(Debug, Clone)]
pub(super) struct Amplifier {
    gain: Gain,
    drift: Wander,
    has_stepped: bool,
}

impl Amplifier {
    /// The gain in the next slot, in dB.
    pub(super) fn step(&mut self, rng: &mut Rng) -> f32 {
        let Gain { drift_db, step_db, step_slots, .. } = self.gain;
        self.has_stepped ^= rng.random_bool(1.0 / step_slots as f64);
        let stepped_db = if self.has_stepped { step_db } else { 0.0 };
        (drift_db * self.drift.step(rng) + stepped_db) as f32
    }
}
