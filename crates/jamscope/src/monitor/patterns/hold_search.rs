//! The search for channels that are held.

use jamscope_core::ChannelSet;
use jamscope_sense::usual::Cell;

use super::finding::{Finding, MISS};
use super::hold::{Hold, LEAST_PERSISTENCE, MOST_PERSISTENCE, lasting, ordinariness};
use crate::monitor::history::{History, LENGTH, Moment, SAME_LEVEL};

/// A run must last this many slots to pass its score on to one that starts as it ends.
const SHORTEST_HOLD: u32 = 2;
/// What that costs, since about one burst in three is followed at once by another somewhere. It
/// costs twice as much to go on at another level.
const HANDOVER: f32 = 1.1;
/// The channels on each side of a hold that show how busy its part of the band is.
const FLANK: usize = 4;
/// A channel that is hot in this share of the slots is part of the hold, and not beside it.
const HELD_SHARE: f32 = 0.85;

/// A channel that may be held.
#[derive(Debug, Clone, Copy, Default)]
struct Candidate {
    score: f32,
    /// The slot at which the score began, here or on a channel that was held before.
    start: u64,
    /// The slot at which it began here.
    arrival: u64,
    streak: u32,
    /// The first cell at the least ordinary level so far. The run teaches the background its own
    /// level as it goes, so later cells at that level are judged as this one was.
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
        let rivals = || (now.fresh.blocks().count().max(1) as f32).ln();

        let mut best: Option<usize> = None;
        for channel in self.visited.iter() {
            let run = &mut self.candidates[channel];
            match now.hot(channel) {
                // Another jammer that passes over the channel hides it.
                _ if now.explained.contains(channel) => run.score = (run.score - 0.5).max(0.0),
                Some(cell) if run.score <= 0.0 && ordinariness(cell) >= 1.0 => run.streak = 0,
                Some(&cell) if run.score <= 0.0 => {
                    let score = -ordinariness(&cell).ln();
                    *run = Candidate {
                        score,
                        start: position,
                        arrival: position,
                        streak: 1,
                        telling: cell,
                    };
                    if let Some(before) = before.filter(|_| ordinariness(&cell) < 0.5) {
                        let is_alike = (cell.level - before.telling.level).abs() <= SAME_LEVEL;
                        let cost = rivals() + if is_alike { HANDOVER } else { 2.0 * HANDOVER };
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
        let mut hold = Hold::new(now.channels(), best.arrival > best.start);
        for channel in self.active.iter() {
            let run = &mut self.candidates[channel];
            if run.arrival.abs_diff(best.arrival) <= 2 && run.score > best.score / 3.0 {
                hold.take(channel, run.telling.rise);
            }
        }
        hold.channels().iter().for_each(|channel| self.candidates[channel].score = 0.0);
        self.active -= hold.channels();

        let own_at = |age: usize| {
            let moment = &history[age];
            let mut own = moment.cells.hot.clone();
            if age <= age_of(best.arrival) {
                own &= hold.channels();
            } else {
                own &= &moment.cells.abrupt;
                own -= &moment.explained;
            }
            own
        };
        Finding { past: (0..=age_of(best.start)).map(own_at).collect(), pattern: hold }
    }
}
