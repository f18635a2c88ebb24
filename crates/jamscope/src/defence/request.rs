//! What a network asks for, and what it gets.

use jamscope_core::ChannelSet;

/// What the network needs in each slot.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The channels that it may transmit on.
    pub allowed: ChannelSet,
    /// How many distinct channels it needs.
    pub users: usize,
    /// How many more it can spend on decoys.
    pub decoys: usize,
}

impl Request {
    /// Any `users` channels of a band, and no decoys. Panics as [`ChannelSet::empty`] does.
    pub fn new(channels: usize, users: usize) -> Self {
        Self { allowed: ChannelSet::full(channels), users, decoys: 0 }
    }

    /// The same request, on these channels alone.
    #[must_use]
    pub fn with_allowed(self, allowed: ChannelSet) -> Self {
        Self { allowed, ..self }
    }

    /// The same request, with a budget of decoys for each slot.
    #[must_use]
    pub fn with_decoys(self, decoys: usize) -> Self {
        Self { decoys, ..self }
    }
}

/// Where to transmit in the next slot.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// A channel for each user.
    pub channels: ChannelSet,
    /// Other channels, on which to send decoys.
    pub decoys: ChannelSet,
}

impl Choice {
    /// No transmission on a band of `channels`. Panics as [`ChannelSet::empty`] does.
    pub fn silent(channels: usize) -> Self {
        Self { channels: ChannelSet::empty(channels), decoys: ChannelSet::empty(channels) }
    }

    /// Sets `active` to all that goes on the air: the users' channels and the decoys.
    pub fn on_air(&self, active: &mut ChannelSet) {
        active.clone_from(&self.channels);
        *active |= &self.decoys;
    }
}
