//! Where a jammer has been, how often, and how strong.

use jamscope_core::ChannelSet;

/// A channel that is jammed less than this share as often as the commonest is put down to noise.
const STRAY: f64 = 0.08;

/// Where a jammer has been, how often, and how strong.
#[derive(Debug, Clone, Default)]
pub(crate) struct Footprint {
    /// For each channel, the slots in which it was jammed.
    counts: Vec<u64>,
    pub slots_on: u64,
    pub cells: u64,
    pub level: Mean,
    pub rise: Mean,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    pub(crate) fn add(&mut self, value: Option<f32>) {
        self.sum += f64::from(value.unwrap_or(0.0));
        self.count += u64::from(value.is_some());
    }

    pub(crate) fn get(self) -> Option<f32> {
        (self.count > 0).then(|| (self.sum / self.count as f64) as f32)
    }
}

impl Footprint {
    pub(crate) fn add(&mut self, jammed: &ChannelSet) {
        self.counts.resize(jammed.band(), 0);
        let before = self.cells;
        for channel in jammed.iter() {
            self.counts[channel] += 1;
            self.cells += 1;
        }
        self.slots_on += u64::from(self.cells > before);
    }

    /// The channels that it has really taken, on a band of this size.
    pub(crate) fn channels(&self, band: usize) -> ChannelSet {
        let least = STRAY * self.counts.iter().copied().max().unwrap_or(0) as f64;
        ChannelSet::of(
            band,
            (0..self.counts.len()).filter(|&channel| self.counts[channel] as f64 > least),
        )
    }

    /// The mean number of channels that it takes in a slot in which it is on.
    pub(crate) fn width(&self) -> f32 {
        self.cells as f32 / self.slots_on.max(1) as f32
    }
}

/// The mean of the finite values on some channels, if there is one.
pub(crate) fn mean_over(
    channels: &ChannelSet,
    value: impl Fn(usize) -> Option<f32>,
) -> Option<f32> {
    let mut mean = Mean::default();
    channels.iter().for_each(|channel| mean.add(value(channel).filter(|value| value.is_finite())));
    mean.get()
}
