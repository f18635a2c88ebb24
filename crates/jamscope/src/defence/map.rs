//! A steady allow-list, for stacks that take a channel map and do their own hopping.

use jamscope_core::{ChannelSet, Slot};

use super::ranking::Scored;
use crate::Error;

/// The slots over which a channel's jamming is averaged.
const MEMORY: u32 = 64;
/// The slots between changes to the map.
const REVIEW_EVERY: u64 = 16;
/// How much more often than a quiet channel one is jammed when it is dropped. It is above the share
/// that a sweep or a random jammer usually takes of each channel, since a map cannot dodge those.
const DROP_ABOVE: f32 = 0.4;
/// The same, when it returns. The gap between the two keeps the map from flapping.
const RETURN_BELOW: f32 = 0.15;

/// Drops the channels that stay jammed, and takes them back once they have stayed clear.
///
/// A map cannot dodge a jammer that moves faster than it does; it then keeps every channel.
#[derive(Debug, Clone)]
pub struct ChannelMap {
    allowed: ChannelSet,
    minimum: usize,
    map: ChannelSet,
    records: Vec<ChannelRecord>,
    ranking: Vec<Scored>,
    slots: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct ChannelRecord {
    /// The recent share of slots in which it was jammed.
    share: f32,
    /// How many readings that rests on, up to [`MEMORY`].
    readings: u32,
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
            minimum,
            records: vec![ChannelRecord::default(); channels],
            ranking: vec![Scored::default(); allowed.len()],
            allowed,
            slots: 0,
        })
    }

    /// Forgets every slot so far, and takes every allowed channel back.
    pub fn reset(&mut self) {
        self.map.clone_from(&self.allowed);
        self.records.fill(ChannelRecord::default());
        self.slots = 0;
    }

    /// Takes note of a slot, without allocating.
    ///
    /// # Panics
    /// If it fails [`Slot::check`].
    pub fn observe(&mut self, slot: &Slot) {
        slot.check(self.records.len()).expect("the slot must be consistent");
        for channel in slot.observed.iter() {
            let ChannelRecord { share, readings } = &mut self.records[channel];
            *readings = MEMORY.min(*readings + 1);
            // The least share keeps it from becoming denormal, which is slow.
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
        // Channels in the map get a head start, so that like channels do not trade places.
        let head_start =
            |channel| if self.map.contains(channel) { DROP_ABOVE - RETURN_BELOW } else { 0.0 };
        for (entry, channel) in self.ranking.iter_mut().zip(self.allowed.iter()) {
            *entry = Scored { score: self.records[channel].share - head_start(channel), channel };
        }
        self.ranking
            .sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.channel.cmp(&b.channel)));
        // Not the very quietest, which is partly luck, unless nearly all the rest are far worse.
        let share_at = |rank: usize| self.records[self.ranking[rank].channel].share;
        let quiet = share_at(self.ranking.len() / 8).min(share_at(0) + DROP_ABOVE);
        let kept =
            self.ranking.iter().take_while(|entry| entry.score < quiet + RETURN_BELOW).count();
        self.map.clear();
        self.map.extend(self.ranking[..kept.max(self.minimum)].iter().map(|entry| entry.channel));
    }

    /// The channels to hop over.
    pub fn channels(&self) -> &ChannelSet {
        &self.map
    }

    /// The fewest channels that it may hold.
    pub fn minimum(&self) -> usize {
        self.minimum
    }

    /// The recent share of jammed cells among some channels; NaN if there are none.
    ///
    /// # Panics
    /// If one of them is outside the band.
    pub fn jammed_share(&self, channels: &ChannelSet) -> f32 {
        channels.iter().map(|channel| self.records[channel].share).sum::<f32>()
            / channels.len() as f32
    }
}
