//! How blocks of jammed channels move along the band, which is taken as a ring.

use jamscope_core::ChannelSet;
use smallvec::SmallVec;

use super::Horizon;
use super::edges::Edges;
use crate::Evidence;

/// A memory of about ten moves: enough to see through sensing errors, and to average a step that
/// is not a whole number.
const RETENTION: f64 = 0.9;
/// A smaller fraction of a channel in a step is put down to sensing errors.
const LEAST_FRACTION: f64 = 0.1;
/// A step rests on at least this much of one edge's move, so that old ones fade out altogether.
const LEAST_COUNT: f64 = 0.25;
/// A move this unlikely could not change a choice of channels, and is not worth adding.
const NEGLIGIBLE: f64 = 1e-3;

/// Counts how far each edge of a block that appears lies from each like edge that has just gone.
///
/// Edges give a sharp peak at the step however wide the block is, and a carrier beside the sweep
/// does not blur it, since a carrier's edges neither appear nor go.
#[derive(Debug, Clone)]
pub(super) struct Motion {
    horizon: Horizon,
    last: ChannelSet,
    /// The blocks that appeared, by their width.
    widths: Vec<f64>,
    /// The edges that appeared, by how far up they lie from one that had gone.
    shifts: Vec<f64>,
    /// The shift with the highest count.
    commonest: usize,
    /// Slots that had blocks, as the one before had; and those of them in which a block moved.
    pairs: f64,
    moves: f64,
}

/// One thing that the blocks may do in the next slot.
#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    /// Channels upward, modulo the band.
    pub shift: usize,
    pub probability: f32,
}

/// Staying, and three shifts for each of two sweeps, fit without allocating.
pub(super) type Moves = SmallVec<[Move; 7]>;

/// How far a sweep moves at a time.
#[derive(Debug, Clone, Copy)]
struct Step {
    /// Whole channels upward, modulo the band.
    shift: usize,
    /// How many edges, beyond chance, moved one channel less than that, exactly that, and one more.
    /// A step that is not a whole number shares its count with one neighbour.
    counts: [f64; 3],
}

impl Step {
    /// The step in channels, downward if negative.
    fn size(self, channels: usize) -> f32 {
        let [below, count, above] = self.counts;
        let fraction = (above - below) / (count + (above - below).abs());
        let whole =
            self.shift as f64 - if 2 * self.shift > channels { channels as f64 } else { 0.0 };
        (whole + if fraction.abs() < LEAST_FRACTION { 0.0 } else { fraction }) as f32
    }
}

impl Motion {
    pub(super) fn new(channels: usize, horizon: Horizon) -> Self {
        Self {
            horizon,
            last: ChannelSet::empty(channels),
            widths: vec![0.0; channels + 1],
            shifts: vec![0.0; channels],
            commonest: 0,
            pairs: 0.0,
            moves: 0.0,
        }
    }

    /// Remembers a slot's blocks, and learns nothing from them.
    pub(super) fn pass(&mut self, jammed: &ChannelSet) {
        self.last.clone_from(jammed);
    }

    pub(super) fn learn(&mut self, jammed: &ChannelSet) {
        let channels = jammed.band();
        if jammed.is_empty() || self.last.is_empty() {
            return self.pass(jammed);
        }
        let appeared = Edges::only_in(jammed, &self.last);
        let gone = Edges::only_in(&self.last, jammed);
        self.pass(jammed);
        self.horizon.age(&mut self.widths, RETENTION);
        self.horizon.age(&mut self.shifts, RETENTION);
        let mut moved = false;
        for (appeared, gone) in [(&appeared.lower, &gone.lower), (&appeared.upper, &gone.upper)] {
            for to in appeared.channels() {
                for from in gone.channels() {
                    let shift = if to > from { to - from } else { to + channels - from };
                    self.shifts[shift] += 1.0;
                    if self.shifts[shift] > self.shifts[self.commonest] {
                        self.commonest = shift;
                    }
                    // Sensing errors move edges too, but by no shift in particular.
                    moved |= 2.0 * self.shifts[shift] > self.shifts[self.commonest];
                }
            }
        }
        for lower in appeared.lower.channels() {
            let upward = (lower..channels).chain(0..lower);
            self.widths[upward.take_while(|&channel| jammed.contains(channel)).count()] += 1.0;
        }
        for (count, happened) in [(&mut self.pairs, true), (&mut self.moves, moved)] {
            self.horizon.age(std::slice::from_mut(count), RETENTION);
            *count += f64::from(happened);
        }
    }

    /// The commonest step, and a second if another sweep has one nearly as common.
    fn steps(&self) -> [Option<Step>; 2] {
        let channels = self.shifts.len();
        let chance = self.shifts.iter().sum::<f64>() / channels as f64;
        let first = self.commonest_step(chance, |_| true);
        let is_apart = |shift: usize| (2..channels - 1).contains(&shift.abs_diff(first.shift));
        let second = self.commonest_step(chance, is_apart);
        // The second counts if it is over halfway from chance to the first.
        let least = (first.counts[1] / 2.0).max(LEAST_COUNT);
        [first, second].map(|step| (step.counts[1] > least).then_some(step))
    }

    fn commonest_step(&self, chance: f64, eligible: impl Fn(usize) -> bool) -> Step {
        let channels = self.shifts.len();
        let count = |shift: usize| if eligible(shift) { self.shifts[shift] } else { 0.0 };
        let shift = mode((0..channels).map(count));
        Step { shift, counts: self.around(shift).map(|shift| (count(shift) - chance).max(0.0)) }
    }

    /// What the blocks may do in the next slot; nothing, if no step has been seen.
    pub(super) fn next_moves(&self) -> Moves {
        let steps = self.steps().into_iter().flatten();
        let total: f64 = steps.clone().flat_map(|step| step.counts).sum();
        let moving = self.moves / self.pairs;
        let mut moves = Moves::new();
        let mut add = |shift, probability: f64| {
            moves.extend(
                (total > 0.0 && probability > NEGLIGIBLE)
                    .then_some(Move { shift, probability: probability as f32 }),
            );
        };
        add(0, 1.0 - moving);
        for Step { shift, counts } in steps {
            for (shift, count) in self.around(shift).into_iter().zip(counts) {
                add(shift, moving * count / total);
            }
        }
        moves
    }

    /// The shift below this one, this one, and the one above.
    fn around(&self, shift: usize) -> [usize; 3] {
        let top = self.shifts.len() - 1;
        [shift.checked_sub(1).unwrap_or(top), shift, if shift == top { 0 } else { shift + 1 }]
    }

    pub(super) fn evidence(&self) -> Option<Evidence> {
        let sizes = self.steps().into_iter().flatten().map(|step| step.size(self.shifts.len()));
        (self.commonest > 0).then(|| Evidence::Sweep {
            width: mode(self.widths.iter().copied()),
            steps: sizes.collect(),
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
