//! Every choice that a monitor leaves to its user.

use jamscope_core::{ChannelSet, OutOfRange};

use super::Profile;

/// Where a monitor takes what is usual from. A recording of bits needs none.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Baseline {
    /// From the recording itself, as it goes. A steady signal that is there from the first slot is
    /// then `standing`, and raises no event.
    #[default]
    Learn,
    /// From an earlier recording of the same channels, and then from this one as it goes. A constant
    /// jammer that is on from the first slot is then found too.
    Known(Box<Profile>),
    /// Nothing is usual: every cell that a row marks as jammed is jamming. That is the choice to go
    /// with a threshold of your own.
    None,
}

/// Every choice that a [`Monitor`](super::Monitor) leaves to its user.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Where what is usual comes from.
    pub baseline: Baseline,
    /// The false alarms to accept in a million slots of ordinary traffic, from 0.000001 to 10,000.
    /// With more, jammers are confirmed sooner, and shorter ones are found. The default is 1.
    pub sensitivity: f64,
    /// Channels to leave out, as if they had not been measured.
    pub ignore: Option<ChannelSet>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { baseline: Baseline::Learn, sensitivity: 1.0, ignore: None }
    }
}

impl Settings {
    pub(super) fn check(&self, channels: usize) -> Result<(), OutOfRange> {
        OutOfRange::check("sensitivity", &self.sensitivity, 1e-6..=1e4)?;
        let band = self.ignore.as_ref().map_or(channels, ChannelSet::band);
        OutOfRange::check("the band of the channels to ignore", &band, channels..=channels)
    }

    /// The false alarms in each slot.
    pub(super) fn false_alarms(&self) -> f64 {
        self.sensitivity / 1e6
    }
}
