//! Channels that rise abruptly and stay up: a spot jammer, a barrage, or holds that follow each other.

use jamscope_core::ChannelSet;
use jamscope_sense::usual::Cell;

use super::finding::MISS;
use crate::monitor::history::{History, SAME_LEVEL};

/// Bursts are always taken to last on at least this often, since a band may have kinds of traffic
/// that it has not shown yet. It makes a hold take about 14 slots to confirm on a quiet channel.
pub(super) const LEAST_PERSISTENCE: f32 = 0.22;
/// And never more often than this, or a band with long bursts could hide a jammer for ever.
pub(super) const MOST_PERSISTENCE: f32 = 0.88;
/// The doubt at which a held channel no longer counts as the jammer's: two misses.
const RELEASED: f32 = -2.0 * MISS;
/// A jammer's level may sink this far below its recent mean, in dB, and still be the jammer's.
const DEEPEST_FADE: f32 = 12.0;

/// The probability that a hot cell of ordinary traffic would be no more usual than this one.
pub(super) fn ordinariness(cell: &Cell) -> f32 {
    (cell.chance / Cell::LEVEL_WINDOW).min(1.0)
}

/// The log-likelihood ratio of a run going on for another slot, as a jammer's does nearly always.
pub(super) fn lasting(ordinariness: f32, persistence: f32) -> f32 {
    let persistence = persistence.clamp(LEAST_PERSISTENCE, MOST_PERSISTENCE);
    -(persistence + (1.0 - persistence) * ordinariness).ln()
}

/// The channels that a jammer holds, or has lately held.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Hold {
    channels: ChannelSet,
    states: Vec<Held>,
    slots_off: u32,
    has_moved: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Held {
    rise: f32,
    /// The evidence that the jammer has left, in nats.
    doubt: f32,
}

impl Hold {
    pub(super) fn new(channels: usize, has_moved: bool) -> Self {
        Self {
            channels: ChannelSet::empty(channels),
            states: vec![Held::default(); channels],
            slots_off: 0,
            has_moved,
        }
    }

    pub(super) fn channels(&self) -> &ChannelSet {
        &self.channels
    }

    pub(super) fn take(&mut self, channel: usize, rise: f32) {
        self.channels.insert(channel);
        self.states[channel] = Held { rise, doubt: 0.0 };
    }

    /// Whether it takes most of the band, so that whatever else is hot cannot be told from it.
    pub(in crate::monitor) fn is_barrage(&self) -> bool {
        3 * self.channels.len() >= 2 * self.channels.band()
    }

    /// Whether another hold lies on or beside the channels that this one still has.
    pub(in crate::monitor) fn touches(&self, other: &Self) -> bool {
        let near = |channel: usize| channel.saturating_sub(2)..=channel + 2;
        let is_held =
            |channel| self.channels.contains(channel) && self.states[channel].doubt < RELEASED;
        other.channels.iter().flat_map(near).any(is_held)
    }

    pub(in crate::monitor) fn merge(&mut self, other: &Self) {
        other.channels.iter().for_each(|channel| self.take(channel, other.states[channel].rise));
    }

    pub(super) fn follow(&mut self, history: &History, own: &mut ChannelSet) -> f32 {
        let now = history.now();
        let mut is_measured = false;
        let mut certain = 0;
        for channel in self.channels.iter() {
            let held = &mut self.states[channel];
            // A packet that was lost on a held channel is the jammer's work too, and so is a cell
            // that a sweep passes over.
            if !now.is_open(channel) {
                own.set(channel, held.doubt < RELEASED && now.slot.jammed.contains(channel));
                continue;
            }
            is_measured |= held.doubt < RELEASED || self.slots_off > 0;
            let Some(cell) = now.hot(channel).filter(|cell| cell.rise > held.rise - DEEPEST_FADE)
            else {
                held.doubt = (held.doubt - MISS).min(2.0 * RELEASED);
                continue;
            };
            held.doubt = (held.doubt - lasting(ordinariness(cell), 0.0)).max(0.0);
            if held.doubt >= RELEASED
                && is_arrival(history, channel, 2)
                && (cell.rise - held.rise).abs() <= SAME_LEVEL
            {
                held.doubt = 0.0;
            }
            if held.doubt < RELEASED {
                own.insert(channel);
                held.rise += (cell.rise.min(held.rise + SAME_LEVEL) - held.rise) / 32.0;
            }
            certain += usize::from(held.doubt == 0.0);
        }
        // A few channels that outlast the rest have drifted up behind the jammer.
        let mut is_on = certain > 0 && 8 * certain >= self.channels.len();
        if is_on && self.is_barrage() {
            *own |= &now.cells.hot;
        } else if !is_on && certain > 0 {
            own.clear();
        }
        if !is_on {
            is_on = self.follow_move(history, own);
        }
        self.slots_off = if is_on { 0 } else { self.slots_off + u32::from(is_measured) };
        match (is_on, is_measured) {
            (true, _) => f32::INFINITY,
            (false, true) => -1.0,
            (false, false) => 0.0,
        }
    }

    /// Takes the channels that came up just as the held ones went down, if there are any.
    fn follow_move(&mut self, history: &History, own: &mut ChannelSet) -> bool {
        let now = history.now();
        // A jammer that has never moved has more likely stopped.
        let slots = if self.has_moved { 2 } else { 4 };
        if self.slots_off as usize > slots + 1 {
            return false;
        }
        let arrived = |&channel: &usize| {
            let is_new = history.ago(slots + 2).is_some_and(|before| before.hot(channel).is_none());
            is_new && is_arrival(history, channel, slots)
        };
        let mut arrivals = now.cells.abrupt.iter().filter(arrived).peekable();
        let has_moved = arrivals.peek().is_some();
        if has_moved {
            self.has_moved = true;
            self.channels.clear();
            own.clear();
        }
        for channel in arrivals {
            self.take(channel, now.cells.cells[channel].rise);
            own.insert(channel);
        }
        has_moved
    }
}

/// Whether a channel has been at one level, which traffic rarely has, for the last `slots`.
fn is_arrival(history: &History, channel: usize, slots: usize) -> bool {
    let cell = |age| history.ago(age).filter(|moment| moment.is_open(channel))?.hot(channel);
    cell(slots - 1).is_some_and(|first| {
        let is_alike = |later: &Cell| (later.rise - first.rise).abs() <= SAME_LEVEL;
        ordinariness(first) < 0.25 && (0..slots - 1).all(|age| cell(age).is_some_and(is_alike))
    })
}
