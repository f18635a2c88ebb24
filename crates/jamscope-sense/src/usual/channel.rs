//! What is usual on one channel.
//!
//! Levels here have the band's gain taken out, so that they outlast drift and gain steps.

use serde::{Deserialize, Serialize};

use super::Cell;
use super::level_counts::LevelCounts;

/// The floor and its spread follow the quiet readings of about this many slots.
const FLOOR_MEMORY: f32 = 32.0;
/// When a channel has this many readings, all its counts are halved, so that old traffic fades.
const COUNT_MEMORY: f32 = 2048.0;
/// A cell is hot above `LEAST_MARGIN + SPREADS × spread`. That leaves about one cell in 400 hot in
/// unaveraged noise, whose spread is 2.15 dB, and no other noise is wider, hence the most.
const LEAST_MARGIN: f32 = 3.0;
const SPREADS: f32 = 3.6;
const MOST_MARGIN: f32 = 11.0;
/// A rise is abrupt if it is this high in its first slots. Fading is slower than 2 dB in a slot.
const ABRUPT_DB: f32 = 6.0;
const ABRUPT_SLOTS: u32 = 3;
/// How much higher it must be on top of a signal, whose power may change fourfold from slot to slot.
const FLUTTER_DB: f32 = 6.0;
/// A level that has held for this long without having risen abruptly is the new floor.
const SETTLING_SLOTS: u32 = 6;
/// So is one that has held for this long without anyone claiming it for a jammer.
const UNCLAIMED_SLOTS: u32 = 256;
/// A level that was never seen counts as seen this often, and no level is rarer than one in 200:
/// a real band always has a station that has not been heard yet.
const UNSEEN_COUNT: f32 = 0.25;
const LEAST_CHANCE: f32 = 0.005;
/// The share of a channel's traffic that is expected to come at levels that are new.
const NEW_LEVELS: f32 = 0.25;
/// The band's persistence counts as this many bursts towards a channel's own.
const PRIOR_BURSTS: f32 = 3.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Channel {
    /// The mean of the quiet readings, once there has been one.
    pub floor: Option<f32>,
    /// The mean excess of a quiet reading over the floor, counting those below it as zero.
    pub spread: f32,
    pub readings: f32,
    levels: LevelCounts,
    pub bursts: Bursts,
    /// The mean level of the hot readings.
    pub burst_level: f32,
    /// Whether its floor has ever been a signal. One that has faded out may fade in again.
    pub has_held_signal: bool,
    #[serde(skip)]
    now: Recent,
}

/// The runs of hot readings that have ended, and that nobody claimed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bursts {
    pub count: f32,
    pub slots: f32,
}

/// The last few readings.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Recent {
    /// How far the last quiet ones lay above the floor.
    quiet_rise: f32,
    /// The same for the last two that were no jammer's, the newest first.
    rises: [f32; 2],
    /// How many in a row were hot, and how many far below the floor.
    hot: u32,
    low: u32,
    is_abrupt: bool,
    /// The rise of the last one that was a jammer's, if none has been quiet since.
    claimed_rise: f32,
}

impl Channel {
    pub(super) fn new(floor: Option<f32>, spread: f32) -> Self {
        Self { floor, spread, ..Self::default() }
    }

    /// The rise above which a reading is hot, for a spread.
    #[inline]
    pub(super) fn margin_for(spread: f32) -> f32 {
        (LEAST_MARGIN + SPREADS * spread).min(MOST_MARGIN)
    }

    #[inline]
    pub(super) fn margin(&self) -> f32 {
        Self::margin_for(self.spread)
    }

    /// The share of its readings that are ordinary traffic.
    pub(super) fn duty(&self) -> f32 {
        (self.bursts.slots / self.readings.max(1.0)).min(1.0)
    }

    /// How many readings in a row have been hot.
    pub(super) fn hot_slots(&self) -> u32 {
        self.now.hot
    }

    /// Whether a hot reading belongs to a rise that was abrupt. That takes more where the floor
    /// `is_signal`, since signals flutter and noise does not, and more again on a band that `fades`,
    /// where it must come within two slots.
    #[inline]
    pub(super) fn is_abrupt(&mut self, rise: f32, is_signal: bool, fades: bool) -> bool {
        let is_signal = is_signal || fades && self.has_held_signal;
        let extra = FLUTTER_DB * (f32::from(is_signal) + f32::from(fades));
        let before = self.now.quiet_rise.max(if fades { self.now.rises[1] } else { 0.0 });
        // What a jammer leaves behind may have drifted there while it was hidden.
        let least = (self.margin().max(ABRUPT_DB) + extra).max(self.now.claimed_rise - ABRUPT_DB);
        self.now.is_abrupt |= self.now.hot < ABRUPT_SLOTS && rise - before.max(0.0) >= least;
        self.now.is_abrupt
    }

    /// See [`Cell::chance`].
    #[inline]
    pub(super) fn chance(&self, level: f32) -> f32 {
        let new = NEW_LEVELS * self.bursts.slots * Cell::LEVEL_WINDOW;
        let count = (1.0 - NEW_LEVELS) * self.levels.near(level) + new + UNSEEN_COUNT;
        (count / (self.readings + 1.0)).clamp(LEAST_CHANCE, 1.0)
    }

    /// See [`Cell::persistence`]. A channel with few bursts is taken to be like the band.
    #[inline]
    pub(super) fn persistence(&self, of_band: f32) -> f32 {
        let Bursts { count, slots } = self.bursts;
        let free = 1.0 - self.duty().min(0.9);
        // By chance alone, a burst lasts 1 / free slots.
        let length = (slots * free + PRIOR_BURSTS / (1.0 - of_band)) / (count + PRIOR_BURSTS);
        1.0 - 1.0 / length.max(1.0)
    }

    /// Learns from a reading that is not hot.
    #[inline]
    pub(super) fn learn_quiet(&mut self, level: f32) {
        let margin = self.margin();
        let floor = self.floor.get_or_insert(level);
        let rise = level - *floor;
        let rate = 1.0 / (self.readings + 8.0).min(FLOOR_MEMORY);
        *floor += rate * rise.max(-margin);
        self.spread += rate * (rise.max(1e-3) - self.spread);
        self.now.quiet_rise += 0.25 * (rise - self.now.quiet_rise);
        self.now.low = if rise < -margin { self.now.low + 1 } else { 0 };
        if self.now.low >= SETTLING_SLOTS {
            // One reading of unaveraged noise may lie far below its mean.
            let settled = *floor + self.now.quiet_rise;
            self.settle_at(settled.max(level));
        }
        if self.now.hot > 0 {
            self.bursts.count += 1.0;
            self.bursts.slots += self.now.hot as f32;
        }
        self.end_run();
        self.now.claimed_rise = 0.0;
        self.count(level);
    }

    /// Learns from a hot reading that nobody has claimed. It returns true if the reading completes a
    /// slow rise that is as high as an abrupt one: a signal has faded in.
    #[inline]
    pub(super) fn learn_hot(&mut self, level: f32) -> bool {
        self.now.hot += 1;
        self.now.low = 0;
        self.burst_level +=
            (level - self.burst_level) / (self.bursts.slots + self.now.hot as f32).min(64.0);
        let has_crept = !self.now.is_abrupt && self.now.hot >= SETTLING_SLOTS;
        let has_faded_in = has_crept && self.floor < Some(level - ABRUPT_DB);
        if has_crept || self.now.hot >= UNCLAIMED_SLOTS {
            self.settle_at(level);
        }
        self.count(level);
        has_faded_in
    }

    /// Passes over a reading that belongs to a jammer. Its run is then no ordinary burst.
    #[inline]
    pub(super) fn pass(&mut self, rise: f32) {
        self.end_run();
        self.now.claimed_rise = rise;
    }

    /// Takes back a hot reading that was learned before it was known to be a jammer's.
    pub(super) fn forget(&mut self, level: f32) {
        if self.levels.remove(level) {
            self.readings = (self.readings - 1.0).max(0.0);
        }
    }

    pub(super) fn settle_at(&mut self, level: f32) {
        self.floor = Some(level);
        self.now = Recent::default();
    }

    #[inline]
    pub(super) fn end_run(&mut self) {
        self.now.hot = 0;
        self.now.is_abrupt = false;
    }

    #[inline]
    fn count(&mut self, level: f32) {
        self.now.rises = [level - self.floor.unwrap_or(level), self.now.rises[0]];
        self.levels.add(level);
        self.readings += 1.0;
        if self.readings >= COUNT_MEMORY {
            self.levels.halve();
            self.readings /= 2.0;
            self.bursts = Bursts { count: self.bursts.count / 2.0, slots: self.bursts.slots / 2.0 };
        }
    }

    /// Whether its numbers could have been learned, as those from a file might not have been.
    pub(super) fn is_sound(&self) -> bool {
        let counts = [self.spread, self.readings, self.bursts.count, self.bursts.slots];
        counts.iter().all(|count| (0.0..=2.0 * COUNT_MEMORY).contains(count))
            && self.floor.map_or(self.readings == 0.0, f32::is_finite)
            && self.burst_level.is_finite()
    }
}
