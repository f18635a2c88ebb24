//! Telling a step in the receiver's gain from a jammer that takes the whole band.
//!
//! Gain moves every channel alike, strong signals too. A barrage adds power, so it lifts the quiet
//! channels and leaves the strong ones nearly where they were.

use super::channel::Channel;
use super::statistics::{median, quantile};

/// The band is shifting while this share of its channels is off their floors by this much, one way.
const SHIFTED_SHARE: f32 = 0.7;
pub(super) const SHIFTED_DB: f32 = 2.5;
/// A shift that lasts fewer slots is a burst or a dropout.
const LASTING_SLOTS: u32 = 4;
/// With no strong signal to go by, a rise is put down to gain only if it is less than this. Tuners
/// step their gain by 1 to 8 dB at a time.
pub(super) const LARGEST_BLIND_STEP: f32 = 10.0;

/// A change in the level of the whole band that is not a jammer's.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BandShift {
    /// How far the band moved, upward if positive.
    pub db: f32,
    /// How many slots ago it did.
    pub slots_ago: u32,
}

/// Collects the slots in which most of the band is off its floor.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Shifting {
    slots: u32,
    is_upward: bool,
    rises: Vec<Sum>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Sum {
    total: f32,
    readings: f32,
}

/// How many of a slot's channels were clearly above their floors, clearly below, and measured at all.
#[derive(Debug, Default)]
pub(super) struct Census {
    pub above: usize,
    pub below: usize,
    pub all: usize,
}

/// A shift that has lasted.
#[derive(Debug)]
pub(super) struct Lasting {
    pub shift: BandShift,
    /// Each channel's mean rise over its floor, if it was measured.
    pub rises: Vec<Option<f32>>,
}

impl Shifting {
    /// Takes a slot's census, and says whether the band is shifting.
    pub(super) fn check(&mut self, census: &Census) -> bool {
        let is_upward = census.above > census.below;
        let shifted = census.above.max(census.below) as f32 > SHIFTED_SHARE * census.all as f32;
        if !shifted || is_upward != self.is_upward {
            self.slots = 0;
        }
        self.is_upward = is_upward;
        shifted
    }

    /// Adds a shifting slot's rise for each channel, and returns the shift once it has lasted.
    pub(super) fn add(
        &mut self,
        rises: impl ExactSizeIterator<Item = Option<f32>>,
    ) -> Option<Lasting> {
        if self.slots == 0 {
            self.rises.clear();
            self.rises.resize(rises.len(), Sum::default());
        }
        for (sum, rise) in self.rises.iter_mut().zip(rises) {
            sum.total += rise.unwrap_or(0.0);
            sum.readings += f32::from(rise.is_some());
        }
        self.slots = (self.slots + 1) % LASTING_SLOTS;
        if self.slots > 0 {
            return None;
        }
        let mean = |sum: &Sum| (sum.readings > 0.0).then(|| sum.total / sum.readings);
        let rises: Vec<_> = self.rises.iter().map(mean).collect();
        // Traffic only ever adds to a rise, so the lower part of the band shows the shift best.
        let db = quantile(&mut rises.iter().flatten().copied().collect::<Vec<_>>(), 0.35)?;
        Some(Lasting { shift: BandShift { db, slots_ago: LASTING_SLOTS - 1 }, rises })
    }
}

impl Lasting {
    /// Whether a rise is the receiver's. `is_strong` says which channels hold a steady signal.
    pub(super) fn is_gain(
        &self,
        channels: &[Channel],
        is_strong: impl Fn(&Channel) -> bool,
    ) -> bool {
        let measured = || {
            channels.iter().zip(&self.rises).filter_map(|(channel, rise)| Some((channel, (*rise)?)))
        };
        // A mean of four readings is off by about half as much as one.
        let lags = |(channel, rise): &(&Channel, f32)| {
            *rise < self.shift.db - channel.margin() / 2.0 - 1.0
        };
        let is_whole_band = 10 * measured().filter(lags).count() <= measured().count();
        let strong =
            median(measured().filter(|(channel, _)| is_strong(channel)).map(|(_, rise)| rise));
        is_whole_band
            && match strong {
                Some(rise) => rise > 0.6 * self.shift.db && rise > self.shift.db - 2.0 * SHIFTED_DB,
                None => self.shift.db < LARGEST_BLIND_STEP,
            }
    }
}
