//! A block that moves along the band by a steady step: a sweep. The band is taken as a ring.

use jamscope_core::ChannelSet;
use jamscope_sense::usual::Cell;

use super::finding::{Finding, MISS};
use crate::Evidence;
use crate::footprint::{Mean, mean_over};
use crate::monitor::history::{Block, History, Moment, SAME_LEVEL};

/// The most slots that a sweep may stay in one place. A longer stay is followed as a hold.
pub(super) const LONGEST_DWELL: usize = 6;
/// How far a block may lie from where it was expected, in channels, and still be found there.
const SLACK: f32 = 0.5;

/// Where the leading edge of a sweep is, and how it moves.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Line {
    pub(super) centre: f32,
    pub(super) width: f32,
    pub(super) step: f32,
    rise: f32,
    /// Whether it has been seen to stay in one place between moves.
    dwells: bool,
    /// The moves that have been seen, and the slots since the last.
    pub(super) hits: u32,
    still: usize,
    travel: Travel,
}

/// How far a sweep that dwells has been seen to move, and in how long.
#[derive(Debug, Clone, Copy)]
struct Travel {
    channels: f32,
    slots: f32,
}

/// What a slot has where a line expects its block.
#[derive(Default)]
struct Look {
    /// The mean rarity of the fresh cells there.
    rarity: f32,
    /// The share of the place that is hot, or that cannot be seen.
    covered: f32,
    /// How far the fresh cells lie from the centre.
    offset: f32,
}

/// What has arrived on the way to a line's next place.
#[derive(Default)]
struct Ahead {
    /// The mean rarity of the arrivals over the way.
    rarity: f32,
    /// How far off the arrivals at its level are, and those of them that are one step on.
    alike: Mean,
    due: Mean,
}

impl Line {
    /// The line from one block to a like one, so many `slots` later, if it has moved.
    pub(super) fn through(from: &Block, to: &Block, slots: usize, moment: &Moment) -> Option<Self> {
        let [narrow, wide] =
            [usize::min, usize::max].map(|pick| pick(from.channels.len(), to.channels.len()));
        if wide > 2 * narrow || (from.rise - to.rise).abs() > 1.5 * SAME_LEVEL {
            return None;
        }
        let half = moment.channels() as f32 / 2.0;
        let step = on_ring(to.centre() - from.centre() + half, moment) - half;
        (step.abs() >= 1.0).then(|| Self {
            centre: to.centre(),
            width: (narrow + wide) as f32 / 2.0,
            step,
            rise: from.rise.min(to.rise),
            dwells: slots > 1,
            hits: 1,
            still: 0,
            travel: Travel { channels: step, slots: slots as f32 },
        })
    }

    /// The channels around a centre, each with the share of it that lies within `reach`.
    fn window(centre: f32, reach: f32, channels: usize) -> impl Iterator<Item = (usize, f32, f32)> {
        let first = round_down(centre - reach);
        let last = -round_down(-centre - reach);
        (first..last).map(move |place| {
            let low = place as f32;
            let share = (low + 1.0).min(centre + reach) - low.max(centre - reach);
            let is_inside = (0..channels as isize).contains(&place);
            let channel = if is_inside { place } else { place.rem_euclid(channels as isize) };
            (channel as usize, share, low + 0.5 - centre)
        })
    }

    fn look(&self, moment: &Moment, centre: f32, is_known: bool) -> Look {
        let reach = self.width / 2.0 + SLACK + self.width / 4.0 / self.hits as f32;
        let mut look = Look::default();
        let mut found = 0.0;
        for (channel, share, offset) in Self::window(centre, reach, moment.channels()) {
            let is_hidden = !moment.cells.measured.contains(channel)
                || !is_known && moment.explained.contains(channel);
            let cell = moment.hot(channel).filter(|cell| cell.rise > self.rise - 2.0 * SAME_LEVEL);
            if is_hidden || cell.is_some() {
                look.covered += share / self.width;
            }
            if !is_hidden && cell.is_some() && moment.fresh.contains(channel) {
                let rarity = moment.rarity(channel);
                look.rarity += share * rarity / (2.0 * reach);
                look.offset += rarity * offset;
                found += rarity;
            }
        }
        look.offset /= found.max(f32::MIN_POSITIVE);
        look
    }

    /// Moves on by one slot, or back by one if the step has been reversed, and returns the slot's
    /// log-likelihood ratio.
    pub(super) fn advance(&mut self, moment: &Moment, is_known: bool) -> f32 {
        if self.dwells {
            return self.stride(moment, is_known, &moment.fresh);
        }
        let next = self.look(moment, self.centre + self.step, is_known);
        let ratio = next.rarity / moment.crowding;
        self.centre += self.step;
        if ratio > 1.0 {
            // The gains of a least-squares line through the last few positions.
            self.hits += 1;
            let points = (self.hits + 1).min(8) as f32;
            self.centre += next.offset * (4.0 * points - 2.0) / (points * (points + 1.0));
            self.step += next.offset * 6.0 / (points * (points + 1.0));
        }
        self.centre = on_ring(self.centre, moment);
        // Under other signals, the block may be there and not show.
        if next.covered > 0.5 { ratio.max(0.8).ln() } else { (ratio + MISS.exp()).ln() }
    }

    /// As [`Self::advance`], for a sweep that dwells. A slot may catch it between two places, so it
    /// is sought among the `arrivals` anywhere on the way to the next.
    fn stride(&mut self, moment: &Moment, is_known: bool, arrivals: &ChannelSet) -> f32 {
        let is_there = self.look(moment, self.centre, is_known).covered * self.width >= 0.75;
        let may_stay = is_there && self.still < LONGEST_DWELL;
        // A block that is wider than its step grows at the front before it leaves a place.
        let may_grow = self.may_have_tail() && arrivals == &moment.fresh;
        let ahead = if may_stay && !may_grow {
            Ahead::default()
        } else {
            self.ahead(moment, is_known, arrivals)
        };
        if may_stay && ahead.due.get().is_none() {
            self.still += 1;
            return f32::EPSILON;
        }
        let stay = std::mem::take(&mut self.still) + 1;
        // What comes just one step on is the sweep, whatever else came on the way.
        let Some(moved) = ahead.due.get().or(ahead.alike.get()) else {
            // Traffic may have led it ahead of the sweep. Otherwise it goes on at its mean speed.
            let is_behind =
                is_known && self.look(moment, self.centre - self.step, is_known).covered > 0.5;
            let speed = (self.travel.channels / self.travel.slots).copysign(self.step);
            self.shift(if is_behind { -self.step } else { speed }, moment);
            return if is_behind { MISS / 3.0 } else { MISS };
        };
        self.shift(moved, moment);
        self.travel.channels += moved;
        self.travel.slots += stay as f32;
        self.hits += 1;
        // Its first move may have been part of a step, so a longer one soon replaces that.
        let is_longer = moved.abs() > self.step.abs() && self.hits < 6;
        self.step += (moved - self.step) / if is_longer { 2.0 } else { 8.0 };
        // A move that need not have come in this slot had about three slots to choose from.
        let choices = if is_there { 3.0 } else { 1.0 };
        (ahead.rarity / moment.crowding / choices + MISS.exp()).ln()
    }

    fn ahead(&self, moment: &Moment, is_known: bool, arrivals: &ChannelSet) -> Ahead {
        let reach = (0.7 * self.step.abs()).max(1.0).min(moment.channels() as f32 / 4.0);
        let middle = self.step.signum() * (self.width / 2.0 + reach);
        let mut ahead = Ahead::default();
        for (channel, share, offset) in Self::window(self.centre + middle, reach, moment.channels())
        {
            if !arrivals.contains(channel) || share < 0.5 || !is_known && !moment.is_open(channel) {
                continue;
            }
            ahead.rarity += moment.rarity(channel) / (2.0 * reach);
            let is_alike = (moment.cells.cells[channel].rise - self.rise).abs() <= 2.0 * SAME_LEVEL;
            let distance = is_alike.then_some(middle + offset);
            ahead.alike.add(distance);
            ahead
                .due
                .add(distance.filter(|far| (far - self.step).abs() <= self.width / 2.0 + SLACK));
        }
        ahead
    }

    /// Whether each place adjoins the last, so that the block may reach back from its leading edge.
    fn may_have_tail(&self) -> bool {
        self.step.abs() <= self.width + 1.0
    }

    fn shift(&mut self, channels: f32, moment: &Moment) {
        self.centre = on_ring(self.centre + channels, moment);
    }

    /// Adds the hot cells of the block, and those of its tail if it is wider than its step.
    fn claim(&self, moment: &Moment, own: &mut ChannelSet) {
        let channels = moment.channels();
        let is_alike = |channel: usize| {
            moment.hot(channel).is_some_and(|cell| cell.rise > self.rise - 2.0 * SAME_LEVEL)
        };
        let window = || {
            Self::window(self.centre, self.width / 2.0 + SLACK / 2.0, channels)
                .map(|(channel, ..)| channel)
        };
        own.extend(window().filter(|&channel| is_alike(channel)));
        if moment.has_power {
            moment.widen(own);
        }
        // On a higher floor, the same power is a smaller rise.
        let level = mean_over(own, |channel| Some(moment.hot(channel)?.level));
        let has_level =
            |cell: &Cell| level.is_some_and(|level| (cell.level - level).abs() <= SAME_LEVEL);
        let is_raised = |&channel: &usize| {
            moment.is_open(channel) && moment.hot(channel).is_some_and(has_level)
        };
        own.extend(window().filter(is_raised));
        let is_tail = |&channel: &usize| {
            let is_same =
                |cell: &Cell| (cell.rise - self.rise).abs() <= SAME_LEVEL || has_level(cell);
            moment.hot(channel).is_some_and(is_same)
                && !moment.fresh.contains(channel)
                && !moment.explained.contains(channel)
        };
        if !own.is_empty() && self.may_have_tail() {
            let behind = |distance: usize| {
                let place =
                    self.centre - self.step.signum() * (self.width / 2.0 + 0.5 + distance as f32);
                place.rem_euclid(channels as f32) as usize % channels
            };
            own.extend((0..channels / 2).map(behind).take_while(is_tail));
        }
    }

    pub(super) fn follow(&mut self, history: &History, own: &mut ChannelSet) -> f32 {
        let ratio = self.advance(history.now(), true);
        if ratio > MISS / 2.0 {
            self.claim(history.now(), own);
        }
        ratio
    }

    pub(super) fn trace_back(self, history: &History) -> Finding<Self> {
        let mut reversed = Self { step: -self.step, still: 0, ..self.clone() };
        Finding::trace_back(self, history, |_, age, own| {
            let moment = &history[age];
            let ratio = match age {
                0 => 0.0,
                _ if reversed.dwells => reversed.stride(moment, false, &moment.cells.hot),
                _ => reversed.advance(moment, false),
            };
            if ratio > MISS / 2.0 {
                Self { step: -reversed.step, ..reversed.clone() }.claim(moment, own);
            }
            ratio
        })
    }

    /// How it moves, if it dwells. Its own slots tell that better than a tracker of even steps can.
    pub(in crate::monitor) fn strides(&self) -> Option<Evidence> {
        let Travel { channels, slots } = self.travel;
        let dwell = (slots / self.hits as f32).round().max(1.0);
        self.dwells.then(|| Evidence::Sweep {
            width: self.width.round() as usize,
            steps: vec![channels / slots * dwell],
            dwell: dwell as u64,
        })
    }

    /// Whether two lines move as fast, either way, as one sweep does after a gap or a bounce.
    pub(in crate::monitor) fn is_as_fast_as(&self, other: &Self) -> bool {
        (self.step.abs() - other.step.abs()).abs() <= 0.3 + 0.1 * self.step.abs()
    }
}

/// As `floor`, which is a call into the C library on a default x86 build.
fn round_down(place: f32) -> isize {
    let whole = place as isize;
    whole - isize::from(place < whole as f32)
}

/// A place brought back on to the band. Most are already there, and a remainder is slow.
fn on_ring(place: f32, moment: &Moment) -> f32 {
    let channels = moment.channels() as f32;
    if (0.0..channels).contains(&place) { place } else { place.rem_euclid(channels) }
}
