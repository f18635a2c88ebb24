use super::{Countermeasure, Stance};
use crate::sim::policy::DelayedReactive;
use crate::sim::{Activity, Slot};

/// Estimates the jammer's delay, and avoids the channels that were used that long ago.
#[derive(Debug)]
pub(super) struct AvoidEcho {
    users: Activity,
    /// For each delay from 1, the recent share of the users' channels that were then jammed.
    hits: [f32; 4],
    delay: usize,
    risk: Vec<f32>,
}

impl AvoidEcho {
    pub(super) fn new(channels: usize) -> Self {
        // Until it learns otherwise, it expects the paper's delay of one slot.
        Self {
            users: Activity::new(channels),
            hits: [0.5, 0.0, 0.0, 0.0],
            delay: 1,
            risk: vec![0.0; channels],
        }
    }
}

impl Countermeasure for AvoidEcho {
    fn policy(&self) -> &str {
        DelayedReactive::NAME
    }

    fn observe(&mut self, slot: &Slot, belief: f32) {
        self.users.push(&slot.users);
        if belief > 0.5 {
            for (mean, delay) in self.hits.iter_mut().zip(1..) {
                let used = self.users.ago(delay);
                let share =
                    used.overlap(&slot.jammed) as f32 / used.overlap(&slot.observed).max(1) as f32;
                *mean = (0.8 * *mean + 0.2 * share).max(1e-9);
            }
            // A longer delay must fit clearly better, since hopping in a cycle makes several fit.
            let better =
                |best: usize, i: usize| if self.hits[i] > self.hits[best] + 0.2 { i } else { best };
            self.delay = 1 + (1..self.hits.len()).fold(0, better);
        }
        self.risk.fill(0.0);
        self.users.ago(self.delay - 1).iter().for_each(|channel| self.risk[channel] = 1.0);
    }

    fn risk(&self) -> &[f32] {
        &self.risk
    }

    fn stance(&self) -> Stance {
        Stance::Roam
    }

    fn reason(&self) -> String {
        format!(
            "channels are jammed with a delay of {} after use; avoid those used that many slots ago",
            self.delay
        )
    }
}
