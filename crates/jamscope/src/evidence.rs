//! Measurements of an episode that a person can check against the recording.

use std::cmp::Reverse;

use crate::sim::policy::{Combat, DelayedReactive, FastReactive, Sweeping};
use crate::sim::{Activity, ChannelSet, Slot};

/// What an episode's slots show. Which kind is given depends on its policy.
#[derive(Debug, Clone, PartialEq)]
pub enum Evidence {
    /// These channels were jammed in at least four fifths of the slots.
    Steady(ChannelSet),
    /// Channels were held for a while and then left.
    Holds {
        /// The set that stayed unchanged for longest.
        longest: ChannelSet,
        /// For how many slots it did.
        slots: u64,
    },
    /// A block of channels moved along the band.
    Sweep {
        /// The block's most common width.
        width: usize,
        /// The channels that it moved at a time, downward if negative; two steps for two sweeps.
        steps: Vec<f32>,
        /// The slots from one move to the next.
        dwell: u64,
    },
    /// The users' channels were jammed.
    Reaction {
        /// How many slots later.
        delay: usize,
        /// The share of their transmissions to which that happened.
        share: f32,
    },
    /// No more than how many channels were jammed in a slot, on average.
    Occupancy(f32),
}

/// The most blocks of a slot that are matched with the last slot's.
const MAX_BLOCKS: usize = 16;

/// Counts over an episode, from which any kind of evidence can be drawn.
#[derive(Debug, Clone)]
pub(crate) struct Tally {
    slots: u64,
    /// For each channel, the slots in which it was jammed, and those in which it went unobserved.
    jammed: Vec<u64>,
    unobserved: Vec<u64>,
    /// The set last jammed and the one held longest, each with its slots.
    last: (ChannelSet, u64),
    longest: (ChannelSet, u64),
    /// For each delay, the users' channels that were jammed, and those that were observed.
    reactions: [(usize, usize); Activity::MAX_DELAY + 1],
    /// The lowest channel of each block, in this slot and the last.
    starts: [Vec<usize>; 2],
    /// Moving blocks by their width, and by how far up they lie from a block of the last slot.
    widths: Vec<u64>,
    shifts: Vec<u64>,
    /// Slots that had blocks, as the last one had; and those of them in which a block moved.
    pairs: u64,
    moves: u64,
}

impl Tally {
    pub(crate) fn new(channels: usize) -> Self {
        let none = (ChannelSet::empty(channels), 0);
        Self {
            slots: 0,
            jammed: vec![0; channels],
            unobserved: vec![0; channels],
            last: none.clone(),
            longest: none,
            reactions: Default::default(),
            starts: Default::default(),
            widths: vec![0; channels + 1],
            shifts: vec![0; channels],
            pairs: 0,
            moves: 0,
        }
    }

    pub(crate) fn add(&mut self, slot: &Slot, users: &Activity) {
        let (channels, observed) = (slot.channels(), slot.observed.len());
        self.add_blocks(&slot.jammed);
        if observed == 0 {
            return;
        }
        self.slots += 1;
        slot.jammed.iter().for_each(|channel| self.jammed[channel] += 1);
        if observed < channels {
            (0..channels).for_each(|channel| {
                self.unobserved[channel] += u64::from(!slot.observed.contains(channel))
            });
        }
        self.last.1 = if self.last.0 == slot.jammed { self.last.1 + 1 } else { 1 };
        self.last.0.clone_from(&slot.jammed);
        if self.last.1 > self.longest.1 && !slot.jammed.is_empty() {
            self.longest.0.clone_from(&slot.jammed);
            self.longest.1 = self.last.1;
        }
        for (delay, (hits, seen)) in self.reactions.iter_mut().enumerate() {
            for channel in users.ago(delay).iter() {
                *hits += usize::from(slot.jammed.contains(channel));
                *seen += usize::from(slot.observed.contains(channel));
            }
        }
    }

    fn add_blocks(&mut self, jammed: &ChannelSet) {
        let channels = jammed.band();
        self.starts.swap(0, 1);
        let [now, before] = &mut self.starts;
        now.clear();
        now.extend(
            jammed
                .iter()
                .filter(|&c| !jammed.contains(c.checked_sub(1).unwrap_or(channels - 1)))
                .take(MAX_BLOCKS),
        );
        let mut moved = false;
        for &start in now.iter().filter(|start| !before.contains(start)) {
            self.widths
                [(start..channels).chain(0..start).take_while(|&c| jammed.contains(c)).count()] +=
                1;
            for &from in before.iter().filter(|from| !now.contains(from)) {
                self.shifts[if start > from { start - from } else { start + channels - from }] += 1;
                moved = true;
            }
        }
        self.pairs += u64::from(!now.is_empty() && !before.is_empty());
        self.moves += u64::from(moved);
    }

    pub(crate) fn evidence(&self, policy: Option<&str>) -> Evidence {
        let share =
            |delay: usize| self.reactions[delay].0 as f32 / self.reactions[delay].1.max(1) as f32;
        let delay = match policy {
            Some(Combat::NAME) => return self.holds(),
            Some(Sweeping::NAME) if self.moves > 0 => return self.sweep(),
            Some(FastReactive::NAME) => 0,
            Some(DelayedReactive::NAME) => (1..=Activity::MAX_DELAY)
                .fold(1, |best, d| if share(d) > share(best) + 0.1 { d } else { best }),
            _ => {
                return Evidence::Occupancy(
                    self.jammed.iter().sum::<u64>() as f32 / self.slots.max(1) as f32,
                );
            }
        };
        Evidence::Reaction { delay, share: share(delay) }
    }

    fn holds(&self) -> Evidence {
        let is_steady = |&c: &usize| {
            self.jammed[c] > 0 && 5 * self.jammed[c] >= 4 * (self.slots - self.unobserved[c])
        };
        let steady = ChannelSet::of(self.jammed.len(), (0..self.jammed.len()).filter(is_steady));
        if steady.is_empty() {
            Evidence::Holds { longest: self.longest.0.clone(), slots: self.longest.1 }
        } else {
            Evidence::Steady(steady)
        }
    }

    fn sweep(&self) -> Evidence {
        let mode =
            |counts: &[u64]| (0..counts.len()).min_by_key(|&i| Reverse(counts[i])).unwrap_or(0);
        let (channels, mut shifts, mut steps) =
            (self.shifts.len(), self.shifts.clone(), Vec::new());
        let (highest, chance) =
            (shifts[mode(&shifts)], shifts.iter().sum::<u64>() / channels as u64);
        while let peak = mode(&shifts)
            && steps.len() < 2
            && 2 * shifts[peak] > highest + chance
        {
            // A fractional step shares its count between the peak and one neighbour.
            let [below, at, above] = [channels - 1, 0, 1]
                .map(|offset| std::mem::take(&mut shifts[(peak + offset) % channels]) as f32);
            let fraction = (above - below) / (at + (above - below).abs());
            let whole =
                if 2 * peak > channels { peak as f32 - channels as f32 } else { peak as f32 };
            steps.push(whole + if fraction.abs() < 0.1 { 0.0 } else { fraction });
        }
        Evidence::Sweep {
            width: mode(&self.widths),
            steps,
            dwell: (self.pairs + self.moves / 2) / self.moves,
        }
    }
}
