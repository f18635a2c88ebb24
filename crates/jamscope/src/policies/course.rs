//! How blocks of jammed channels move along the band, which is taken as a ring.

use jamscope_core::ChannelSet;

use super::Horizon;
use crate::Evidence;

/// A memory of about seven moves: enough to see through sensing errors, and to average a step
/// that is not a whole number.
const RETENTION: f64 = 0.85;
/// The most blocks of a slot that are matched with the last slot's. It bounds the work.
const MAX_BLOCKS: usize = 16;
/// A smaller fraction of a channel in a step is put down to sensing errors.
const LEAST_FRACTION: f64 = 0.1;

/// Counts how far each block that appears lies from each block that has just gone.
#[derive(Debug, Clone)]
pub(super) struct Course {
    horizon: Horizon,
    /// The lowest channel of each block, in this slot and in the last.
    now: Starts,
    before: Starts,
    /// The blocks that appeared, by their width.
    widths: Vec<f64>,
    /// The same blocks, by how far up they lie from one that had gone.
    shifts: Vec<f64>,
    /// Slots that had blocks, as the one before had; and those of them in which a block moved.
    pairs: f64,
    moves: f64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Starts {
    channels: [usize; MAX_BLOCKS],
    len: usize,
}

impl Starts {
    fn of(jammed: &ChannelSet) -> Self {
        let below = |channel: usize| channel.checked_sub(1).unwrap_or(jammed.band() - 1);
        let mut starts = Self::default();
        for channel in jammed.iter().filter(|&c| !jammed.contains(below(c))).take(MAX_BLOCKS) {
            starts.channels[starts.len] = channel;
            starts.len += 1;
        }
        starts
    }

    /// Those that the other slot does not have.
    fn not_in(&self, other: &Self) -> impl Iterator<Item = usize> {
        let others = &other.channels[..other.len];
        self.channels[..self.len].iter().copied().filter(|start| !others.contains(start))
    }
}

/// How far a sweep moves at a time.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// Whole channels upward, modulo the band.
    pub shift: usize,
    /// The share of moves that go one channel further, or if negative one channel less far.
    pub fraction: f64,
    /// How many moves were like this.
    pub count: f64,
}

impl Course {
    pub(super) fn new(channels: usize, horizon: Horizon) -> Self {
        Self {
            horizon,
            now: Starts::default(),
            before: Starts::default(),
            widths: vec![0.0; channels + 1],
            shifts: vec![0.0; channels],
            pairs: 0.0,
            moves: 0.0,
        }
    }

    /// Remembers a slot's blocks, and learns nothing from them.
    pub(super) fn pass(&mut self, jammed: &ChannelSet) {
        self.before = std::mem::replace(&mut self.now, Starts::of(jammed));
    }

    pub(super) fn learn(&mut self, jammed: &ChannelSet) {
        self.pass(jammed);
        let Self { horizon, now, before, widths, shifts, pairs, moves } = self;
        if now.len == 0 || before.len == 0 {
            return;
        }
        let moved = now.not_in(before).next().and(before.not_in(now).next()).is_some();
        for (count, happened) in [(pairs, true), (moves, moved)] {
            horizon.age(std::slice::from_mut(count), RETENTION);
            *count += f64::from(happened);
        }
        if !moved {
            return;
        }
        horizon.age(widths, RETENTION);
        horizon.age(shifts, RETENTION);
        let channels = jammed.band();
        for start in now.not_in(before) {
            let upward = (start..channels).chain(0..start);
            widths[upward.take_while(|&channel| jammed.contains(channel)).count()] += 1.0;
            for from in before.not_in(now) {
                shifts[if start > from { start - from } else { start + channels - from }] += 1.0;
            }
        }
    }

    /// The commonest step, and a second if another sweep has one nearly as common.
    pub(super) fn steps(&self) -> [Option<Step>; 2] {
        let first = self.commonest_step(|_| true);
        let channels = self.shifts.len();
        let is_apart = |shift: usize| (2..channels - 1).contains(&shift.abs_diff(first.shift));
        let second = self.commonest_step(is_apart);
        // A step counts if it is over halfway from chance to the commonest.
        let chance = self.shifts.iter().sum::<f64>() / channels as f64;
        let least = f64::midpoint(chance, first.count);
        [first, second].map(|step| (step.count > least).then_some(step))
    }

    fn commonest_step(&self, eligible: impl Fn(usize) -> bool) -> Step {
        let channels = self.shifts.len();
        let count_at = |shift: usize| if eligible(shift) { self.shifts[shift] } else { 0.0 };
        let shift = mode((0..channels).map(count_at));
        // A step that is not a whole number shares its count between two neighbouring shifts.
        let [below, count, above] =
            [channels - 1, 0, 1].map(|up| count_at((shift + up) % channels));
        let fraction = (above - below) / (count + (above - below).abs());
        Step {
            shift,
            fraction: if fraction.abs() >= LEAST_FRACTION { fraction } else { 0.0 },
            count,
        }
    }

    /// The share of slots in which the blocks stay where they were.
    pub(super) fn dwelling(&self) -> f64 {
        if self.pairs > 0.0 { 1.0 - self.moves / self.pairs } else { 0.0 }
    }

    pub(super) fn evidence(&self) -> Option<Evidence> {
        let channels = self.shifts.len();
        let signed = |step: Step| {
            let downward = 2 * step.shift > channels;
            (step.shift as f64 + step.fraction - if downward { channels as f64 } else { 0.0 })
                as f32
        };
        let width = mode(self.widths.iter().copied());
        (width > 0).then(|| Evidence::Sweep {
            width,
            steps: self.steps().into_iter().flatten().map(signed).collect(),
            dwell: (self.pairs / self.moves).round() as u64,
        })
    }
}

/// The place of the highest count; the first, if several are as high.
fn mode(counts: impl Iterator<Item = f64>) -> usize {
    let mut mode = 0;
    let mut highest = 0.0;
    for (place, count) in counts.enumerate() {
        if count > highest {
            mode = place;
            highest = count;
        }
    }
    mode
}
