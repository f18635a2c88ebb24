//! A signal that is always on, such as a broadcast station.

use serde::{Deserialize, Serialize};

use super::air::{Air, Emitter, place};
use super::levels::{MAX_DB, MAX_JITTER_DB, check_level, jittered, power_of};
use super::wander::Wander;
use crate::policy::MAX_SLOTS;
use crate::{Error, Rng};

/// The deepest fade in dB. A carrier that fades further is in effect switched off and on.
const MAX_FADING_DB: f64 = 20.0;

/// A signal that is always on, with skirts, and that may fade slowly.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Carrier {
    /// Its lowest channel.
    pub first: usize,
    /// The channels that it fills.
    pub width: usize,
    /// Its level, when it has not faded.
    pub level_db: f64,
    /// How much weaker it is with each channel beyond its edges.
    pub skirt_db: f64,
    /// The standard deviation of its level from slot to slot.
    pub jitter_db: f64,
    /// How far below its level it may fade, up to 20 dB.
    pub fading_db: f64,
    /// The mean time that it takes to fade from one depth to the next.
    pub fading_slots: usize,
    /// Whether its readings scatter as those of noise do. Otherwise it is a clean tone.
    pub modulated: bool,
}

impl Default for Carrier {
    fn default() -> Self {
        Self {
            first: 0,
            width: 1,
            level_db: 20.0,
            skirt_db: 15.0,
            jitter_db: 0.3,
            fading_db: 0.0,
            fading_slots: 500,
            modulated: false,
        }
    }
}

impl Carrier {
    pub(super) fn start(self, channels: usize, rng: &mut Rng) -> Result<Box<dyn Emitter>, Error> {
        let place = place(self.first, self.width, channels)?;
        check_level("level_db", self.level_db)?;
        Error::check("skirt_db", &self.skirt_db, 1.0..=MAX_DB)?;
        Error::check("jitter_db", &self.jitter_db, 0.0..=MAX_JITTER_DB)?;
        Error::check("fading_db", &self.fading_db, 0.0..=MAX_FADING_DB)?;
        Error::check("fading_slots", &self.fading_slots, 1..=MAX_SLOTS)?;

        // The skirts end 30 dB under the noise, where they move a reading by 0.004 dB.
        let reach = ((self.level_db + 30.0) / self.skirt_db) as usize;
        let lowest = place.start.saturating_sub(reach);
        let reached = lowest..channels.min(place.end + reach);
        let distance = |channel: usize| channel.abs_diff(channel.clamp(place.start, place.end - 1));
        let shape = reached.map(|c| power_of(-self.skirt_db * distance(c) as f64)).collect();
        let fade = Wander::new(self.fading_slots, rng);
        Ok(Box::new(OnAir { carrier: self, lowest, shape, fade }))
    }
}

#[derive(Debug, Clone)]
struct OnAir {
    carrier: Carrier,
    lowest: usize,
    /// The share of its power that each channel from `lowest` up receives.
    shape: Vec<f32>,
    fade: Wander,
}

impl Emitter for OnAir {
    fn emit(&mut self, rng: &mut Rng, air: &mut Air) {
        let Carrier { level_db, jitter_db, fading_db, modulated, .. } = self.carrier;
        let depth = f64::midpoint(self.fade.step(rng), 1.0);
        let power = jittered(level_db - fading_db * depth, jitter_db, rng);
        let cells = if modulated { &mut air.modulated } else { &mut air.tones };
        for (cell, share) in cells[self.lowest..].iter_mut().zip(&self.shape) {
            *cell += power * share;
        }
    }
}
