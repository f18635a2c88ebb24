//! A steady allow-list, for stacks that take a channel map and do their own hopping.

use crate::Error;
use crate::sim::{ChannelSet, Slot};

/// The slots over which a channel's jamming is averaged.
const MEMORY: u32 = 64;
/// The slots between changes to the map.
const REVIEW_EVERY: u64 = 16;
/// How much more often than a quiet channel one is jammed when it is dropped, and when it returns.
/// The gap between the two keeps the map from flapping.
const MARGINS: (f32, f32) = (0.4, 0.15);

/// Drops the channels that stay jammed, and takes them back once they have stayed clear.
///
/// A map cannot dodge a jammer that moves faster than it does; it then keeps every channel.
#[derive(Debug, Clone)]
pub struct ChannelMap {
    allowed: ChannelSet,
    minimum: usize,
    map: ChannelSet,
    /// For each channel, its recent share of jammed slots, and its readings up to [`MEMORY`].
    shares: Vec<(f32, u32)>,
    ranking: Vec<(f32, usize)>,
    slots: u64,
}

impl ChannelMap {
    /// Starts with all of `allowed`, and never holds fewer than `minimum` of them, or than one.
    ///
    /// # Errors
    /// If `allowed` has fewer than that.
    pub fn new(allowed: ChannelSet, minimum: usize) -> Result<Self, Error> {
        let minimum = minimum.max(1);
        if minimum > allowed.len() {
            return Err(Error::MapTooSmall { minimum, allowed: allowed.len() });
        }
        let channels = allowed.band();
        Ok(Self {
            map: allowed.clone(),
            allowed,
            minimum,
            shares: vec![(0.0, 0); channels],
            ranking: Vec::with_capacity(channels),
            slots: 0,
        })
    }

    /// Takes note of a slot, without allocating.
    ///
    /// # Panics
    /// If it is on another band.
    pub fn observe(&mut self, slot: &Slot) {
        assert_eq!(slot.channels(), self.shares.len(), "the slot is on another band");
        for channel in slot.observed.iter() {
            let (share, readings) = &mut self.shares[channel];
            *readings = MEMORY.min(*readings + 1);
            *share = (*share
                + (f32::from(slot.jammed.contains(channel)) - *share) / *readings as f32)
                .max(1e-9);
        }
        self.slots += 1;
        if self.slots.is_multiple_of(REVIEW_EVERY) {
            self.review();
        }
    }

    fn review(&mut self) {
        self.ranking.clear();
        // Channels in the map get a head start, so that like channels do not trade places.
        let head_start =
            |channel| if self.map.contains(channel) { MARGINS.0 - MARGINS.1 } else { 0.0 };
        self.ranking.extend(
            self.allowed
                .iter()
                .map(|channel| (self.shares[channel].0 - head_start(channel), channel)),
        );
        self.ranking.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let quiet = self.shares[self.ranking[self.ranking.len() / 8].1].0;
        let kept = self.ranking.iter().take_while(|(score, _)| *score < quiet + MARGINS.1).count();
        self.map.clear();
        self.map.extend(self.ranking[..kept.max(self.minimum)].iter().map(|&(_, channel)| channel));
    }

    /// The channels to hop over.
    pub fn channels(&self) -> &ChannelSet {
        &self.map
    }

    /// The recent share of jammed cells, within the map and over all allowed channels. Where the two
    /// are alike, the map does not help.
    pub fn jammed_shares(&self) -> (f32, f32) {
        let mean = |set: &ChannelSet| {
            set.iter().map(|channel| self.shares[channel].0).sum::<f32>() / set.len() as f32
        };
        (mean(&self.map), mean(&self.allowed))
    }
}
