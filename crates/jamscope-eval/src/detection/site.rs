//! The ordinary bands that detectors are tried on, and the jammers on them.

use std::ops::Range;

use jamscope::ChannelSet;
use jamscope::sim::{Band, Receiver, Seed};
use rand::RngExt;

use crate::{Attack, Error};

/// The length of a run without a jammer, so that 200 bands make a million slots.
pub const ORDINARY_SLOTS: usize = 5000;

/// The slots in which the jammer of a trial is on.
pub const JAMMED: Range<usize> = 300..450;

const CHANNELS: [usize; 8] = [12, 16, 24, 40, 64, 85, 128, 256];

/// The children of a run's seed.
mod stream {
    pub(super) const CHANNELS: u64 = 0;
    pub(super) const BAND: u64 = 1;
    pub(super) const RECEIVER: u64 = 2;
    pub(super) const JAMMER: u64 = 3;
}

/// Draws an ordinary band of 12 to 256 channels, and puts a receiver on it.
pub(super) fn random_receiver(seed: Seed) -> Result<Receiver, Error> {
    let channels = CHANNELS[seed.child(stream::CHANNELS).rng().random_range(0..CHANNELS.len())];
    let band = Band::random(channels, seed.child(stream::BAND));
    Ok(Receiver::new(&band, channels, seed.child(stream::RECEIVER))?)
}

/// Draws the cells of a jammer for that band, in each of the slots [`JAMMED`].
pub(super) fn random_jammer(attack: Attack, channels: usize, seed: Seed) -> Vec<ChannelSet> {
    attack.draw(channels, JAMMED.len(), &mut seed.child(stream::JAMMER).rng())
}
