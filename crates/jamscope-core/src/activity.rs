//! The last few slots of a set of channels.

use crate::ChannelSet;

/// The channels that were active in this slot and the last few. It is all that a simulated jammer
/// can hear of the users.
#[derive(Debug, Clone)]
pub struct Activity {
    ring: [ChannelSet; Self::MAX_DELAY + 1],
    now: usize,
}

impl Activity {
    /// How many slots back it remembers.
    pub const MAX_DELAY: usize = 7;

    /// A silent past on a band of `channels`.
    pub fn new(channels: usize) -> Self {
        Self { ring: std::array::from_fn(|_| ChannelSet::empty(channels)), now: 0 }
    }

    /// The number of channels in the band.
    #[inline]
    pub fn channels(&self) -> usize {
        self.ring[0].band()
    }

    /// Moves on to a slot in which these channels are active.
    #[inline]
    pub fn push(&mut self, active: &ChannelSet) {
        self.now = (self.now + Self::MAX_DELAY) % self.ring.len();
        self.ring[self.now].clone_from(active);
    }

    /// The channels that were active `delay` slots ago.
    ///
    /// # Panics
    /// If `delay` is over [`Self::MAX_DELAY`].
    #[inline]
    pub fn ago(&self, delay: usize) -> &ChannelSet {
        assert!(delay <= Self::MAX_DELAY, "activity {delay} slots ago is forgotten");
        &self.ring[(self.now + delay) % self.ring.len()]
    }
}
