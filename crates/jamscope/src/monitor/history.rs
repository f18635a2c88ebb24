//! The last slots, as the searches for patterns see them.

use std::collections::VecDeque;
use std::ops::Range;

use jamscope_core::{ChannelSet, Row, Slot};
use jamscope_sense::usual::{Cell, Cells};
use smallvec::SmallVec;

use crate::Stamp;

/// How far back a jammer's start can be placed. It holds four turns of the longest period sought.
pub(super) const LENGTH: usize = 128;
/// Two cells of one transmitter differ by less than this, in dB.
pub(super) const SAME_LEVEL: f32 = 4.0;
/// A cell is rare if ordinary traffic has it in under one slot in this many.
const RARE: f32 = 30.0;
/// The most blocks of a slot from which patterns are sought. It bounds the work on a busy band.
pub(super) const MAX_SEEDS: usize = 4;

/// One slot.
#[derive(Debug, Clone)]
pub(super) struct Moment {
    pub stamp: Stamp,
    /// The hot cells are jammed here, and so are the network's lost packets.
    pub slot: Slot,
    pub cells: Cells,
    /// Whether the cells have real levels, and are not merely bits.
    pub has_power: bool,
    /// The hot cells that were not there, at that level, in the slot before.
    pub fresh: ChannelSet,
    /// The cells that belong to a known jammer, and those of them that a pattern foretold.
    pub claimed: ChannelSet,
    pub explained: ChannelSet,
    /// The mean rarity of the fresh cells over the band, or 1 if that is more. A slot that is full
    /// of surprises makes each of them worth less.
    pub crowding: f32,
    /// The most surprising blocks of fresh cells that no pattern explains.
    pub seeds: SmallVec<[Block; MAX_SEEDS]>,
}

/// Adjacent hot cells.
#[derive(Debug, Clone)]
pub(super) struct Block {
    pub channels: Range<usize>,
    /// The rise and the rarity of its strongest cell, and which that is.
    pub peak: usize,
    pub rise: f32,
    pub rarity: f32,
}

impl Block {
    pub(super) fn centre(&self) -> f32 {
        (self.channels.start + self.channels.end) as f32 / 2.0
    }
}

impl Moment {
    fn new(channels: usize) -> Self {
        let none = ChannelSet::empty(channels);
        Self {
            stamp: Stamp::default(),
            slot: Slot::quiet(channels),
            cells: Cells::new(channels),
            has_power: false,
            fresh: none.clone(),
            claimed: none.clone(),
            explained: none,
            crowding: 1.0,
            seeds: SmallVec::new(),
        }
    }

    pub(super) fn channels(&self) -> usize {
        self.slot.channels()
    }

    /// A channel's cell, if it is hot.
    pub(super) fn hot(&self, channel: usize) -> Option<&Cell> {
        self.cells.hot.contains(channel).then(|| &self.cells.cells[channel])
    }

    /// Whether a channel could show a pattern that is not yet known.
    pub(super) fn is_open(&self, channel: usize) -> bool {
        self.cells.measured.contains(channel) && !self.explained.contains(channel)
    }

    /// One over the chance of a hot cell.
    pub(super) fn rarity(&self, channel: usize) -> f32 {
        self.cells.cells[channel].chance.recip()
    }

    pub(super) fn is_rare(&self, channel: usize) -> bool {
        self.rarity(channel) >= RARE
    }

    /// Adds the fresh, rare cells that adjoin a jammer's: its skirts, and the parts of it that lie
    /// on a higher floor.
    pub(super) fn widen(&self, own: &mut ChannelSet) {
        for block in self.fresh.blocks() {
            let is_free = |channel: usize| self.is_rare(channel) && !self.claimed.contains(channel);
            for channel in block.clone().skip(1) {
                if own.contains(channel - 1) && is_free(channel) {
                    own.insert(channel);
                }
            }
            for channel in block.rev().skip(1) {
                if own.contains(channel + 1) && is_free(channel) {
                    own.insert(channel);
                }
            }
        }
    }

    /// Gives cells to a jammer, whose pattern may also explain them.
    pub(super) fn claim(&mut self, own: &ChannelSet, explains: bool) {
        self.claimed |= own;
        if explains {
            self.explained |= own;
        }
    }

    /// Finds the seeds, once the known patterns have taken their cells.
    pub(super) fn find_seeds(&mut self, scratch: &mut ChannelSet) {
        self.seeds.clear();
        let open = self.fresh.iter().filter(|&channel| !self.explained.contains(channel));
        let rarest = open.clone().map(|channel| self.rarity(channel)).fold(0.0, f32::max);
        // Leaving out the commoner cells keeps a jammer's block apart from the traffic beside it.
        scratch.clear();
        scratch.extend(open.filter(|&channel| 4.0 * self.rarity(channel) >= rarest));
        let weight = |block: &Block| block.rarity * block.rise;
        for channels in scratch.blocks() {
            let rise = |channel: usize| self.cells.cells[channel].rise;
            let peak =
                channels.clone().fold(channels.start, |a, b| if rise(b) > rise(a) { b } else { a });
            let block = Block { channels, peak, rise: rise(peak), rarity: self.rarity(peak) };
            if self.seeds.len() < MAX_SEEDS {
                self.seeds.push(block);
            } else if let Some(least) =
                self.seeds.iter_mut().min_by(|a, b| weight(a).total_cmp(&weight(b)))
                && weight(least) < weight(&block)
            {
                *least = block;
            }
        }
    }
}

/// The last [`LENGTH`] slots.
#[derive(Debug, Clone, Default)]
pub(super) struct History {
    /// The newest comes first.
    moments: VecDeque<Moment>,
    slots: u64,
    /// For each channel, when it was fresh.
    onsets: Vec<Onsets>,
}

/// The slots in which a channel was fresh, as one bit for each slot back from the last of them.
#[derive(Debug, Clone, Copy, Default)]
struct Onsets {
    bits: u128,
    last: u64,
}

impl History {
    /// Moves on to a row, whose cells `judge` fills in.
    pub(super) fn push(&mut self, row: &Row, has_power: bool, judge: impl FnOnce(&mut Cells)) {
        let spare = if self.moments.len() == LENGTH { self.moments.pop_back() } else { None };
        let mut now = spare.unwrap_or_else(|| Moment::new(row.slot.channels()));
        now.stamp.copy_from(row, self.slots);
        now.has_power = has_power;
        judge(&mut now.cells);
        now.slot.clone_from(&row.slot);
        now.slot.jammed &= &row.slot.users;
        now.slot.jammed |= &now.cells.hot;
        now.slot.observed &= &row.slot.users;
        now.slot.observed |= &now.cells.measured;

        now.fresh.clear();
        self.onsets.resize(now.channels(), Onsets::default());
        let mut rarities = 0.0;
        for channel in now.cells.hot.iter() {
            let before = self.moments.front().and_then(|before| before.hot(channel));
            if before.is_none_or(|before| now.cells.cells[channel].rise > before.rise + SAME_LEVEL)
            {
                now.fresh.insert(channel);
                let Onsets { bits, last } = &mut self.onsets[channel];
                *bits = bits.unbounded_shl((self.slots - *last).min(LENGTH as u64) as u32) | 1;
                *last = self.slots;
                rarities += now.rarity(channel);
            }
        }
        now.crowding = (rarities / now.channels() as f32).max(1.0);
        now.claimed.clear();
        now.explained.clear();
        self.moments.push_front(now);
        self.slots += 1;
    }

    /// The newest slot. There must be one.
    pub(super) fn now(&self) -> &Moment {
        &self.moments[0]
    }

    pub(super) fn ago(&self, slots: usize) -> Option<&Moment> {
        self.moments.get(slots)
    }

    /// For a channel that is fresh now, a bit for each age at which it was.
    pub(super) fn onsets(&self, channel: usize) -> u128 {
        self.onsets[channel].bits
    }

    /// The slots from the newest back.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Moment> + Clone {
        self.moments.iter()
    }
}

/// By age: 0 is the newest slot.
impl std::ops::Index<usize> for History {
    type Output = Moment;

    fn index(&self, age: usize) -> &Moment {
        &self.moments[age]
    }
}

impl std::ops::IndexMut<usize> for History {
    fn index_mut(&mut self, age: usize) -> &mut Moment {
        &mut self.moments[age]
    }
}
