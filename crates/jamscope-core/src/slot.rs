//! What the network knows of one time slot.

use crate::{ChannelSet, Error};

/// What the network knows of one time slot.
///
/// Fill one in through `users` and [`Self::set_sensed`], which keep it consistent. The encoders,
/// the recognisers and the defender refuse a slot that fails [`Self::check`].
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
        Self { users: none.clone(), jammed: none, observed: ChannelSet::full(channels) }
    }

    /// Checks that the slot is consistent, and on a band of `channels`.
    ///
    /// # Errors
    /// If one of its sets is on another band, or a channel is jammed but not observed.
    #[inline]
    pub fn check(&self, channels: usize) -> Result<(), Error> {
        let sets = [("jammed", &self.jammed), ("observed", &self.observed), ("users", &self.users)];
        for (set, members) in sets {
            if members.band() != channels {
                return Err(Error::OtherBand { set, found: members.band(), expected: channels });
            }
        }
        let stray = self.jammed.first_outside(&self.observed);
        stray.map_or(Ok(()), |channel| Err(Error::JammedUnobserved(channel)))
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

    /// The places of the ones among the paper's 2L bits: L for the users' channels, then L for the
    /// jammer's. It is `None` if a channel was not observed, since a zero would pass that off as free.
    #[inline]
    pub fn paper_bits(&self) -> Option<impl Iterator<Item = usize>> {
        let channels = self.channels();
        let jammed = self.jammed.iter().map(move |channel| channels + channel);
        (self.observed.len() == channels).then(|| self.users.iter().chain(jammed))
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
