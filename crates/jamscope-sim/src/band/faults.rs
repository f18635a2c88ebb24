//! What goes wrong between the measurement and the recording.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::levels::check_level;
use super::spells::Spells;
use crate::sensing::scattered;
use crate::{Error, Rng};

/// Faults of the readings. By default there are none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Faults {
    /// Whether readings are rounded to whole dB.
    pub whole_db: bool,
    /// The highest reading, in the recording's dB. Stronger signals are clipped to it.
    pub ceiling_db: Option<f64>,
    /// The level, in the recording's dB, above which a bin overflows and is NaN, as in `rtl_power`.
    pub overflow_db: Option<f64>,
    /// The probability that a reading is infinite, whatever is on the air.
    pub overloaded: f64,
    /// The probability that a reading is lost, and is NaN.
    pub lost_cells: f64,
    /// The probability that all of a slot's readings are lost.
    pub lost_slots: f64,
    /// Spells in which the receiver gives no samples, and every reading is minus infinity.
    pub dead: Option<Spells>,
}

impl Faults {
    pub(super) fn check(&self) -> Result<(), Error> {
        self.ceiling_db.map_or(Ok(()), |level| check_level("ceiling_db", level))?;
        self.overflow_db.map_or(Ok(()), |level| check_level("overflow_db", level))?;
        Error::check("overloaded", &self.overloaded, 0.0..=1.0)?;
        Error::check("lost_cells", &self.lost_cells, 0.0..=1.0)?;
        Error::check("lost_slots", &self.lost_slots, 0.0..=1.0)?;
        self.dead.map_or(Ok(()), Spells::check)
    }

    /// Spoils one slot's readings. `is_dead` carries a dead spell from slot to slot.
    pub(super) fn spoil(&self, db: &mut [f32], is_dead: &mut bool, rng: &mut Rng) {
        if let Some(ceiling) = self.ceiling_db {
            db.iter_mut().for_each(|reading| *reading = reading.min(ceiling as f32));
        }
        if let Some(limit) = self.overflow_db {
            let overflowed = db.iter_mut().filter(|reading| **reading > limit as f32);
            overflowed.for_each(|reading| *reading = f32::NAN);
        }
        if self.whole_db {
            db.iter_mut().for_each(|reading| *reading = reading.round());
        }
        for channel in scattered(db.len(), self.overloaded, rng) {
            db[channel] = f32::INFINITY;
        }
        for channel in scattered(db.len(), self.lost_cells, rng) {
            db[channel] = f32::NAN;
        }
        *is_dead = self.dead.is_some_and(|spells| spells.step(*is_dead, rng));
        if *is_dead {
            db.fill(f32::NEG_INFINITY);
        }
        if rng.random_bool(self.lost_slots) {
            db.fill(f32::NAN);
        }
    }
}
