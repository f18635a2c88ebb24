//! Measurements of an episode that a person can check against the recording.

use jamscope_core::ChannelSet;

/// What an episode's slots show. Which kind is given depends on its policy.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Evidence {
    /// These channels were jammed in at least four fifths of the slots.
    Steady(ChannelSet),
    /// Channels were held for a while and then left.
    Holds {
        /// The set that stayed unchanged for longest.
        longest: ChannelSet,
        /// For how many slots it did.
        slots: u64,
    },
    /// A block of channels moved along the band.
    Sweep {
        /// The block's most common width.
        width: usize,
        /// The channels that it moved at a time, downward if negative; two steps for two sweeps.
        steps: Vec<f32>,
        /// The slots from one move to the next.
        dwell: u64,
    },
    /// The users' channels were jammed.
    Reaction {
        /// How many slots later.
        delay: usize,
        /// The share of their transmissions to which that happened.
        share: f32,
    },
    /// No more than how many channels were jammed in a slot, on average.
    Occupancy(f32),
}
