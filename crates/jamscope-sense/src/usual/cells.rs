//! One slot, set against what is usual.

use jamscope_core::ChannelSet;

/// One slot, set against what is usual.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cells {
    /// The channels that have a reading, and that the network was not using.
    pub measured: ChannelSet,
    /// Those whose power is clearly above their own floor.
    pub hot: ChannelSet,
    /// The hot ones that rose within a few slots, as a transmitter does and fading does not.
    pub abrupt: ChannelSet,
    /// Each channel's cell. Only those of the hot channels mean anything.
    pub cells: Vec<Cell>,
}

/// A hot cell.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Cell {
    /// Its power, in the recording's dB.
    pub level: f32,
    /// How far that is above the channel's floor, in dB.
    pub rise: f32,
    /// The probability that ordinary traffic puts this channel within 3 dB of this level.
    pub chance: f32,
    /// The share of slots in which a burst here lasts on, beyond what chance alone would give.
    pub persistence: f32,
}

impl Cell {
    /// The share of all the levels that a transmitter might have which lie within 3 dB of one level:
    /// 6 dB out of about 40.
    pub const LEVEL_WINDOW: f32 = 0.15;
}

impl Cells {
    /// Nothing measured. Panics as [`ChannelSet::empty`] does.
    pub fn new(channels: usize) -> Self {
        let none = ChannelSet::empty(channels);
        let cells = vec![Cell::default(); channels];
        Self { measured: none.clone(), hot: none.clone(), abrupt: none, cells }
    }
}
