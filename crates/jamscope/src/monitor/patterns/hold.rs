//! Channels that rise abruptly and stay up: a spot jammer, a barrage, or holds that follow each other.

use jamscope_core::ChannelSet;
use jamscope_sense::usual::Cell;

use super::finding::{Finding, MISS};
use crate::monitor::history::{History, LENGTH, Moment, SAME_LEVEL};

/// Bursts are always taken to last on at least this often, since a band may have kinds of traffic
/// that it has not shown yet. It makes a hold take about 14 slots to confirm on a quiet channel.
const LEAST_PERSISTENCE: f32 = 0.22;
/// And never more often than this, or a band with long bursts could hide a jammer for ever.
const MOST_PERSISTENCE: f32 = 0.88;
/// A run must last this many slots to pass its score on to one that starts as it ends.
const SHORTEST_HOLD: u32 = 2;
/// What that costs, since about one burst in three is followed at once by another somewhere. It
/// costs twice as much to go on at another level.
const HANDOVER: f32 = 1.1;
/// The channels on each side of a hold that show how busy its part of the band is.
const FLANK: usize = 4;
/// A channel that is hot in this share of the slots is part of the hold, and not beside it.
const HELD_SHARE: f32 = 0.85;
/// The doubt at which a held channel no longer counts as the jammer's: two misses.
const RELEASED: f32 = -2.0 * MISS;
/// A jammer's level may sink this far below its recent mean, in dB, and still be the jammer's.
const DEEPEST_FADE: f32 = 12.0;

/// The probability that a hot cell of ordinary traffic would be no more usual than this one.
fn ordinariness(cell: &Cell) -> f32 {
    (cell.chance / Cell::LEVEL_WINDOW).min(1.0)
}

/// The log-likelihood ratio of a run going on for another slot, as a jammer's does nearly always.
fn lasting(ordinariness: f32, persistence: f32) -> f32 {
    let persistence = persistence.clamp(LEAST_PERSISTENCE, MOST_PERSISTENCE);
    -(persistence + (1.0 - persistence) * ordinariness).ln()
}

/// A channel that may be held.
#[derive(Debug, Clone, Copy, Default)]
struct Candidate {
    score: f32,
    /// The slot at which the score began, here or on a channel that was held before.
    start: u64,
    /// The slot at which it began here.
    arrival: u64,
    streak: u32,
    /// The first cell at the least ordinary level so far. The run teaches the background its own level as it goes, so
    /// later cells at that level are judged as this one was.
    telling: Cell,
}

#[derive(Debug, Clone)]
pub(super) struct HoldSearch {
    candidates: Vec<Candidate>,
    active: ChannelSet,
    visited: ChannelSet,
    threshold: f32,
}

impl HoldSearch {
    pub(super) fn new(channels: usize, threshold: f32) -> Self {
        Self {
            candidates: vec![Candidate::default(); channels],
            active: ChannelSet::empty(channels),
            visited: ChannelSet::empty(channels),
            threshold: threshold + (channels as f32).ln(),
        }
    }

    pub(super) fn push(&mut self, history: &History) -> Option<Finding<Hold>> {
        let now = history.now();
        let position = now.stamp.position;
        self.visited.clone_from(&self.active);
        self.visited |= &now.cells.abrupt;
        self.visited &= &now.cells.measured;
        let has_left = |&channel: &usize| now.hot(channel).is_none();
        let left = self.visited.iter().filter(has_left).map(|channel| self.candidates[channel]);
        let before = left
            .filter(|run| run.streak >= SHORTEST_HOLD)
            .max_by(|a, b| a.score.total_cmp(&b.score));
        // The more bursts there are, the likelier it is that one starts just as another ends.
        let rivals = (now.fresh.blocks().count().max(1) as f32).ln();

        let mut best: Option<usize> = None;
        for channel in self.visited.iter() {
            let run = &mut self.candidates[channel];
            match now.hot(channel) {
                // Another jammer that passes over the channel hides it.
                _ if now.explained.contains(channel) => run.score = (run.score - 0.5).max(0.0),
                Some(&cell) if run.score <= 0.0 => {
                    let score = -ordinariness(&cell).ln() + f32::EPSILON;
                    *run = Candidate {
                        score,
                        start: position,
                        arrival: position,
                        streak: 1,
                        telling: cell,
                    };
                    if let Some(before) = before.filter(|_| ordinariness(&cell) < 0.5) {
                        let is_alike = (cell.level - before.telling.level).abs() <= SAME_LEVEL;
                        let cost = rivals + if is_alike { HANDOVER } else { 2.0 * HANDOVER };
                        if before.score - cost > score {
                            run.score = before.score - cost;
                            run.start = before.start;
                        }
                    }
                }
                Some(cell) => {
                    let above = cell.rise - run.telling.rise;
                    let judged = if above.abs() <= SAME_LEVEL { run.telling } else { *cell };
                    if judged.chance < run.telling.chance {
                        run.telling = judged;
                    }
                    // Traffic adds to a jammer, so an ordinary cell far below it speaks against it.
                    let is_below = above < -2.0 * SAME_LEVEL && ordinariness(cell) >= 0.5;
                    run.score += lasting(ordinariness(&judged), run.telling.persistence);
                    run.score += if is_below { MISS / 2.0 } else { 0.0 };
                    run.streak += 1;
                }
                None => {
                    run.score += MISS;
                    run.streak = 0;
                }
            }
            let score = run.score;
            self.active.set(channel, score > 0.0);
            if score >= self.threshold
                && run.streak >= SHORTEST_HOLD
                && best.is_none_or(|best| score > self.candidates[best].score)
            {
                best = Some(channel);
            }
        }
        let best = best?;
        if !self.stands_out(best, history) {
            self.candidates[best].score /= 2.0;
            return None;
        }
        Some(self.confirm(self.candidates[best], history))
    }

    /// Whether a run is still convincing at the rate that the traffic beside it has had meanwhile. A
    /// network that has just become busy is not yet known to be.
    fn stands_out(&self, channel: usize, history: &History) -> bool {
        let run = &self.candidates[channel];
        let slots = (history.now().stamp.position - run.arrival) as usize + 1;
        let share = |channel: usize, least: f32| {
            let open = history.iter().take(slots).filter(|moment| moment.is_open(channel));
            let is_on =
                |moment: &&Moment| moment.hot(channel).is_some_and(|cell| cell.level >= least);
            open.clone().filter(is_on).count() as f32 / open.count().max(1) as f32
        };
        let least = run.telling.level - 2.0 * SAME_LEVEL;
        let busy = |side: &mut dyn Iterator<Item = usize>| {
            let beyond = side.filter(|&other| share(other, f32::MIN) < HELD_SHARE);
            beyond.take(FLANK).map(|other| share(other, least)).sum::<f32>() / FLANK as f32
        };
        let busiest =
            busy(&mut (0..channel).rev()).max(busy(&mut (channel + 1..self.candidates.len())));
        let on = share(channel, f32::MIN);
        let per_slot = -on * busiest.min(MOST_PERSISTENCE).ln() + (1.0 - on) * MISS;
        busiest <= LEAST_PERSISTENCE || per_slot * slots as f32 >= self.threshold
    }

    /// Gathers the channels that rose with the best one.
    fn confirm(&mut self, best: Candidate, history: &History) -> Finding<Hold> {
        let now = history.now();
        let age_of = |slot: u64| ((now.stamp.position - slot) as usize).min(LENGTH - 1);
        let mut hold = Hold::new(now.channels());
        hold.has_moved = best.arrival > best.start;
        for channel in self.active.iter() {
            let run = &mut self.candidates[channel];
            if run.arrival.abs_diff(best.arrival) <= 2 && run.score > best.score / 3.0 {
                hold.take(channel, run.telling.rise);
            }
        }
        hold.channels.iter().for_each(|channel| self.candidates[channel].score = 0.0);
        self.active -= &hold.channels;

        let own_at = |age: usize| {
            let moment = &history[age];
            let mut own = moment.cells.hot.clone();
            if age <= age_of(best.arrival) {
                own &= &hold.channels;
            } else {
                own &= &moment.cells.abrupt;
                own -= &moment.explained;
            }
            own
        };
        Finding { past: (0..=age_of(best.start)).map(own_at).collect(), pattern: hold }
    }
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
    fn new(channels: usize) -> Self {
        Self {
            channels: ChannelSet::empty(channels),
            states: vec![Held::default(); channels],
            slots_off: 0,
            has_moved: false,
        }
    }

    fn take(&mut self, channel: usize, rise: f32) {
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
            is_on = self.follow_move(history, now, own);
        }
        self.slots_off = if is_on { 0 } else { self.slots_off + u32::from(is_measured) };
        match (is_on, is_measured) {
            (true, _) => f32::INFINITY,
            (false, true) => -1.0,
            (false, false) => 0.0,
        }
    }

    /// Takes the channels that came up just as the held ones went down, if there are any.
    fn follow_move(&mut self, history: &History, now: &Moment, own: &mut ChannelSet) -> bool {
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
