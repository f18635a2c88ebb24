//! A device that reports at regular times, such as a weather sensor or a meter.

use std::ops::Range;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::air::{Air, Emitter, place};
use super::levels::{MAX_JITTER_DB, check_level, jittered};
use crate::policy::MAX_SLOTS;
use crate::{Error, Rng};

/// The shortest period in slots. A faster beat is a pulsed jammer's, not ordinary traffic.
pub(super) const MIN_PERIOD: f64 = 12.0;

/// A device that sends at regular times, from a random phase.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensor {
    /// Its lowest channel.
    pub first: usize,
    /// The channels that it fills.
    pub width: usize,
    /// The slots from one report to the next: 12 or more, and not always a whole number.
    pub period: f64,
    /// The slots that a report takes, at most half of the period.
    pub length: usize,
    /// Its level.
    pub level_db: f64,
    /// The standard deviation of its level from slot to slot.
    pub jitter_db: f64,
}

impl Default for Sensor {
    fn default() -> Self {
        Self { first: 0, width: 1, period: 60.0, length: 1, level_db: 20.0, jitter_db: 1.0 }
    }
}

impl Sensor {
    pub(super) fn start(self, channels: usize, rng: &mut Rng) -> Result<Box<dyn Emitter>, Error> {
        let place = place(self.first, self.width, channels)?;
        Error::check("period", &self.period, MIN_PERIOD..=MAX_SLOTS as f64)?;
        Error::check("length", &self.length, 1..=(self.period / 2.0) as usize)?;
        check_level("level_db", self.level_db)?;
        Error::check("jitter_db", &self.jitter_db, 0.0..=MAX_JITTER_DB)?;
        Ok(Box::new(OnAir { sensor: self, place, phase: rng.random_range(0.0..self.period) }))
    }
}

#[derive(Debug, Clone)]
struct OnAir {
    sensor: Sensor,
    place: Range<usize>,
    /// The time since the last report began.
    phase: f64,
}

impl Emitter for OnAir {
    fn emit(&mut self, rng: &mut Rng, air: &mut Air) {
        let Sensor { period, length, level_db, jitter_db, .. } = self.sensor;
        if self.phase < length as f64 {
            air.add(self.place.clone(), jittered(level_db, jitter_db, rng));
        }
        self.phase += 1.0;
        if self.phase >= period {
            self.phase -= period;
        }
    }
}
