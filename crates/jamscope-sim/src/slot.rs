//! What the network knows of one time slot.

use crate::ChannelSet;

/// What the network knows of one time slot.
#[derive(Debug, PartialEq, Eq)]
pub struct Slot {
    /// The channels that the network transmitted on, as far as they were recorded.
    pub users: ChannelSet,
    /// The channels that were sensed as jammed; a subset of `observed`.
    pub jammed: ChannelSet,
    /// The channels that were sensed at all. The rest are neither jammed nor free.
    pub observed: ChannelSet,
}

impl Slot {
    /// A slot in which every channel was observed, and none was used or jammed.
    /// Panics as [`ChannelSet::empty`] does.
    pub fn quiet(channels: usize) -> Self {
        let none = ChannelSet::empty(channels);
        Self { users: none.clone(), jammed: none, observed: ChannelSet::of(channels, 0..channels) }
    }

    /// The number of channels in the band.
    #[inline]
    pub fn channels(&self) -> usize {
        self.jammed.band()
    }

    /// Whether a channel was jammed, or `None` if it was not observed.
    #[inline]
    pub fn sensed(&self, channel: usize) -> Option<bool> {
        self.observed.contains(channel).then(|| self.jammed.contains(channel))
    }

    /// Records whether a channel was jammed, or with `None` that it was not observed.
    #[inline]
    pub fn set_sensed(&mut self, channel: usize, jammed: Option<bool>) {
        self.observed.set(channel, jammed.is_some());
        self.jammed.set(channel, jammed == Some(true));
    }
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self {
            users: self.users.clone(),
            jammed: self.jammed.clone(),
            observed: self.observed.clone(),
        }
    }

    /// Does not allocate if the bands are the same.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.users.clone_from(&source.users);
        self.jammed.clone_from(&source.jammed);
        self.observed.clone_from(&source.observed);
    }
}
