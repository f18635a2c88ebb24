//! Bins, merged into channels in linear power.

use std::ops::Range;

use jamscope_core::{ChannelSet, Readings};

/// The most channels that bins are merged into by default: the widest band that the built-in model knows.
pub(crate) const DEFAULT_CHANNELS: usize = 256;

/// Bins that go to one channel.
pub(crate) struct Pool {
    pub bins: Range<usize>,
    pub channel: usize,
}

/// What one slot has given a channel.
#[derive(Clone, Copy, Default)]
struct Sum {
    /// In linear power.
    power: f32,
    bins: u32,
    /// The bins that had no value.
    missing: u32,
}

/// Gathers the bins of one slot, and gives each channel's mean.
pub(crate) struct Pooler {
    sums: Vec<Sum>,
    db: Vec<f32>,
    /// The channels that lacked a bin.
    partial: ChannelSet,
}

impl Pooler {
    pub(crate) fn new(channels: usize) -> Self {
        Self {
            sums: vec![Sum::default(); channels],
            db: vec![0.0; channels],
            partial: ChannelSet::empty(channels),
        }
    }

    /// Begins a slot.
    pub(crate) fn clear(&mut self) {
        self.sums.fill(Sum::default());
    }

    /// Adds bins to their channels. They are in dB, and NaN where there is no value.
    pub(crate) fn add(&mut self, pools: &[Pool], bins_db: &[f32]) {
        for Pool { bins, channel } in pools {
            let sum = &mut self.sums[*channel];
            for db in &bins_db[bins.clone()] {
                if db.is_nan() {
                    sum.missing += 1;
                } else {
                    sum.power += (db * (std::f32::consts::LOG2_10 / 10.0)).exp2();
                    sum.bins += 1;
                }
            }
        }
    }

    /// The slot's powers. A channel that was given no value is NaN.
    pub(crate) fn readings(&mut self) -> Readings<'_> {
        for (channel, (db, sum)) in self.db.iter_mut().zip(&self.sums).enumerate() {
            *db = 10.0 * (sum.power / sum.bins as f32).log10();
            self.partial.set(channel, sum.missing > 0);
        }
        Readings::Powers { db: &self.db, partial: Some(&self.partial) }
    }
}
