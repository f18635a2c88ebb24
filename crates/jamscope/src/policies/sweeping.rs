//! `sweeping`: a block of channels that moves along the band.

use jamscope_core::{Slot, class};

use super::motion::{Motion, Move, Moves};
use super::tracker::LIKELY;
use super::{Countermeasure, Horizon, Profile, Tracker};
use crate::Evidence;
use crate::visibility::Visibility;

pub(super) const PROFILE: Profile = Profile {
    name: class::SWEEPING,
    // It takes two moves to show a course.
    needs: Visibility { has_past: true, ..Visibility::OBSERVED },
    tracker: Some(|channels, horizon| Box::new(SweepTracker::new(channels, horizon))),
    ..Profile::PLAIN
};

/// The belief in the slot before, above which a move is taken to start from the sweep's block.
/// It is lower than [`LIKELY`] because a sweep's first slot looks like any other block.
const PLAUSIBLE: f32 = 0.25;
/// The most that a forecast counts against a reading. Under a half, the reading always prevails.
const TRUST_IN_FORECAST: f32 = 0.35;
/// At this rate, a carrier beside the sweep is avoided after about three slots.
const HOLD_RATE: f32 = 0.4;
/// It keeps a risk that is left to decay from becoming denormal, which is slow.
const FLOOR: f32 = 1e-9;

/// Estimates how the block moves. The channels where it goes next are at risk, and so are any that
/// are held beside it.
///
/// What it has learned outlasts a spell of other policies, so that the next sweep is dodged from its
/// first slot.
#[derive(Debug, Clone)]
struct SweepTracker {
    motion: Motion,
    /// The moves that `risk` rests on.
    moves: Moves,
    last_belief: f32,
    /// For each channel, how likely the block is to be there now, and in the next slot.
    block: Vec<f32>,
    next_block: Vec<f32>,
    /// How much each channel has lately been jammed when the block was not expected there.
    held: Vec<f32>,
    risk: Vec<f32>,
}

impl SweepTracker {
    fn new(channels: usize, horizon: Horizon) -> Self {
        Self {
            motion: Motion::new(channels, horizon),
            moves: Moves::new(),
            last_belief: 0.0,
            block: vec![0.0; channels],
            next_block: vec![0.0; channels],
            held: vec![0.0; channels],
            risk: vec![0.0; channels],
        }
    }

    /// Splits what is jammed into the moving block and the channels that are held beside it.
    fn locate_block(&mut self, slot: &Slot, belief: f32) {
        let trust = TRUST_IN_FORECAST * self.last_belief;
        // The readings go into `block` first, so that the loop below needs no bits and vectorises.
        self.block.fill(0.0);
        slot.jammed.iter().for_each(|channel| self.block[channel] = 1.0);
        let mut observed_to = 0;
        for observed in slot.observed.blocks() {
            self.block[observed_to..observed.start].fill(f32::NAN);
            observed_to = observed.end;
        }
        self.block[observed_to..].fill(f32::NAN);

        for ((block, held), &forecast) in
            self.block.iter_mut().zip(&mut self.held).zip(&self.next_block)
        {
            let jammed = *block;
            let unexpected = 1.0 - forecast;
            let moving = jammed * (1.0 - *held * *held * unexpected);
            let learned = *held + (jammed - *held) * HOLD_RATE * unexpected * unexpected;
            // The forecast fills in for a cell that was not observed, and in part for a miss.
            *block = FLOOR
                + if jammed.is_nan() { forecast } else { moving + trust * (forecast - moving) };
            *held = FLOOR + belief * if jammed.is_nan() { *held } else { learned };
        }
    }

    fn forecast(&mut self, slot: &Slot) {
        self.next_block.fill(0.0);
        // Until it learns otherwise, it expects the paper's step of one block.
        if self.moves.is_empty() {
            self.move_block(slot.jammed.len() % slot.channels(), 1.0);
        }
        for index in 0..self.moves.len() {
            let Move { shift, probability } = self.moves[index];
            self.move_block(shift, probability);
        }
        for ((risk, &next), &held) in self.risk.iter_mut().zip(&self.next_block).zip(&self.held) {
            // Squaring favours a channel that is held over one that was hit once.
            *risk = if next > held * held { next } else { held * held };
        }
    }

    /// Adds the block, moved `shift` channels up, with this probability.
    fn move_block(&mut self, shift: usize, probability: f32) {
        let (low, high) = self.block.split_at(self.block.len() - shift);
        let (wrapped, moved) = self.next_block.split_at_mut(shift);
        for (next, block) in [(moved, low), (wrapped, high)] {
            next.iter_mut().zip(block).for_each(|(next, block)| *next += probability * block);
        }
    }
}

impl Tracker for SweepTracker {
    fn learn(&mut self, slot: &Slot) {
        self.motion.learn(&slot.jammed);
    }

    fn evidence(&self) -> Option<Evidence> {
        self.motion.evidence()
    }
}

impl Countermeasure for SweepTracker {
    fn policy(&self) -> &str {
        PROFILE.name
    }

    fn observe(&mut self, slot: &Slot, belief: f32) {
        if belief > LIKELY && self.last_belief > PLAUSIBLE {
            self.learn(slot);
            self.moves = self.motion.next_moves();
        } else {
            self.motion.pass(&slot.jammed);
        }
        self.locate_block(slot, belief);
        self.forecast(slot);
        self.last_belief = belief;
    }

    fn risk(&self) -> &[f32] {
        &self.risk
    }

    fn reason(&self) -> String {
        let course = match self.evidence() {
            Some(Evidence::Sweep { width, steps, .. }) if !steps.is_empty() => {
                format!("a block {width} wide moves by {:+}", (steps[0] * 10.0).round() / 10.0)
            }
            _ => "a block moves along the band".into(),
        };
        course + "; avoid where it goes next"
    }
}
