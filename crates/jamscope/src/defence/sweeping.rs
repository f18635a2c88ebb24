use super::Countermeasure;
use crate::sim::policy::Sweeping;
use crate::sim::{ChannelSet, Slot};

/// Learns how the jammed block moves, and avoids where it goes next.
#[derive(Debug)]
pub(super) struct AvoidSweep {
    last: ChannelSet,
    last_belief: f32,
    /// For each shift up, how often a jammed channel was followed by the one that far above it.
    /// It outlasts a spell of other policies, so the next sweep is dodged from its first slot.
    followed: Vec<f32>,
    /// The likeliest shifts, with shares that sum to one. A fractional step has several.
    shifts: [(usize, f32); 3],
    /// How often the block has stayed where it was.
    dwelling: f32,
    learned: bool,
    /// Where the block is now, and where it will be.
    block: Vec<f32>,
    risk: Vec<f32>,
}

impl AvoidSweep {
    pub(super) fn new(channels: usize) -> Self {
        Self {
            last: ChannelSet::empty(channels),
            last_belief: 0.0,
            followed: vec![0.0; channels],
            shifts: [(0, 0.0); 3],
            dwelling: 0.0,
            learned: false,
            block: vec![0.0; channels],
            risk: vec![0.0; channels],
        }
    }

    fn learn(&mut self, jammed: &ChannelSet) {
        let channels = jammed.band();
        let stayed = jammed.overlap(&self.last) == jammed.len().min(self.last.len());
        self.dwelling = (0.9 * self.dwelling + 0.1 * f32::from(stayed)).max(1e-9);
        if stayed {
            return;
        }
        self.followed.iter_mut().for_each(|count| *count = (0.85 * *count).max(1e-9));
        for from in self.last.iter() {
            for to in jammed.iter() {
                self.followed[if to >= from { to - from } else { to + channels - from }] += 1.0;
            }
        }
        let chance = self.followed.iter().sum::<f32>() / channels as f32;
        self.shifts = [(0, 0.0); 3];
        for (shift, count) in self.followed.iter().enumerate() {
            // A wide block also overlaps itself at nearby shifts; the fourth power leaves the true one.
            let mut entry = (shift, (count - chance).max(1e-3).powi(4));
            for kept in &mut self.shifts {
                if entry.1 > kept.1 {
                    std::mem::swap(kept, &mut entry);
                }
            }
        }
        let total: f32 = self.shifts.iter().map(|(_, share)| share).sum();
        self.shifts.iter_mut().for_each(|(_, share)| *share /= total);
        self.learned = true;
    }
}

impl Countermeasure for AvoidSweep {
    fn policy(&self) -> &str {
        Sweeping::NAME
    }

    fn observe(&mut self, slot: &Slot, belief: f32) {
        let channels = slot.channels();
        if belief > 0.5
            && !slot.jammed.is_empty()
            && !self.last.is_empty()
            && self.last_belief > 0.25
        {
            self.learn(&slot.jammed);
        } else if !self.learned {
            // Until it learns otherwise, it expects the paper's step of one block.
            self.shifts[0] = (slot.jammed.len() % channels, 1.0);
        }
        // What was foretold fills in for cells that were missed or not observed.
        let trust = 0.35 * self.last_belief;
        for (channel, (block, foretold)) in self.block.iter_mut().zip(&self.risk).enumerate() {
            let blended = |jammed| (1.0 - trust) * f32::from(jammed) + trust * foretold;
            *block = slot.sensed(channel).map_or(*foretold, blended).max(1e-9);
        }
        self.risk.fill(0.0);
        let moves = self.shifts.map(|(shift, share)| (shift, share * (1.0 - self.dwelling)));
        for (shift, share) in moves.into_iter().chain([(0, self.dwelling)]) {
            let (low, high) = self.block.split_at(channels - shift);
            let (wrapped, moved) = self.risk.split_at_mut(shift);
            for (risk, block) in [(moved, low), (wrapped, high)] {
                risk.iter_mut().zip(block).for_each(|(risk, block)| *risk += share * block);
            }
        }
        self.last.clone_from(&slot.jammed);
        self.last_belief = belief;
    }

    fn risk(&self) -> &[f32] {
        &self.risk
    }

    fn reason(&self) -> String {
        let (shift, channels) = (self.shifts[0].0 as isize, self.risk.len() as isize);
        let step = if 2 * shift > channels { shift - channels } else { shift };
        format!("a block {} wide moves by {step:+}; avoid where it goes next", self.last.len())
    }
}
