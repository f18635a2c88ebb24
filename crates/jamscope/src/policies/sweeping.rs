//! `sweeping`: a block of channels that moves along the band.

use jamscope_core::{Slot, class};

use super::course::{Course, Step};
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
/// It keeps a risk that is left to decay from becoming denormal, which is slow.
const FLOOR: f32 = 1e-9;

/// Estimates how the block moves. The channels where it goes next are at risk.
///
/// What it has learned outlasts a spell of other policies, so that the next sweep is dodged from its
/// first slot.
#[derive(Debug, Clone)]
struct SweepTracker {
    course: Course,
    /// The steps that `risk` rests on.
    steps: [Option<Step>; 2],
    last_belief: f32,
    /// For each channel, how likely the block is to be there now.
    block: Vec<f32>,
    risk: Vec<f32>,
}

impl SweepTracker {
    fn new(channels: usize, horizon: Horizon) -> Self {
        Self {
            course: Course::new(channels, horizon),
            steps: [None; 2],
            last_belief: 0.0,
            block: vec![0.0; channels],
            risk: vec![0.0; channels],
        }
    }

    /// What was forecast fills in for cells that were missed or not observed.
    fn locate_block(&mut self, slot: &Slot) {
        let trust = TRUST_IN_FORECAST * self.last_belief;
        for (channel, (block, &forecast)) in self.block.iter_mut().zip(&self.risk).enumerate() {
            let blended = |jammed| (1.0 - trust) * f32::from(jammed) + trust * forecast;
            *block = slot.sensed(channel).map_or(forecast, blended).max(FLOOR);
        }
    }

    fn forecast(&mut self, slot: &Slot) {
        let channels = slot.channels();
        // Until it learns otherwise, it expects the paper's step of one block.
        let paper = || Step { shift: slot.jammed.len() % channels, fraction: 0.0, count: 1.0 };
        let steps = [self.steps[0].or_else(|| Some(paper())), self.steps[1]].into_iter().flatten();
        let total: f64 = steps.clone().map(|step| step.count).sum();
        let dwelling = self.course.dwelling();

        self.risk.fill(0.0);
        self.add_risk(0, dwelling);
        for Step { shift, fraction, count } in steps {
            let share = (1.0 - dwelling) * count / total;
            let neighbour = if fraction > 0.0 { shift + 1 } else { shift + channels - 1 };
            self.add_risk(shift, share * (1.0 - fraction.abs()));
            self.add_risk(neighbour % channels, share * fraction.abs());
        }
    }

    /// Adds the block, moved `shift` channels up, with this probability.
    fn add_risk(&mut self, shift: usize, probability: f64) {
        let probability = probability as f32;
        if probability > FLOOR {
            let (low, high) = self.block.split_at(self.block.len() - shift);
            let (wrapped, moved) = self.risk.split_at_mut(shift);
            for (risk, block) in [(moved, low), (wrapped, high)] {
                risk.iter_mut().zip(block).for_each(|(risk, block)| *risk += probability * block);
            }
        }
    }
}

impl Tracker for SweepTracker {
    fn learn(&mut self, slot: &Slot) {
        self.course.learn(&slot.jammed);
    }

    fn evidence(&self) -> Option<Evidence> {
        self.course.evidence()
    }
}

impl Countermeasure for SweepTracker {
    fn policy(&self) -> &str {
        PROFILE.name
    }

    fn observe(&mut self, slot: &Slot, belief: f32) {
        if belief > LIKELY && self.last_belief > PLAUSIBLE {
            self.learn(slot);
            self.steps = self.course.steps();
        } else {
            self.course.pass(&slot.jammed);
        }
        self.locate_block(slot);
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
