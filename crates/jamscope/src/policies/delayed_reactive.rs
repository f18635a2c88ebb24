//! `delayed-reactive`: the channels that the network used a few slots ago.

use jamscope_core::{Slot, class};

use super::reactions::Reactions;
use super::tracker::LIKELY;
use super::{Countermeasure, Horizon, Profile, Stance, Tracker};
use crate::Evidence;
use crate::visibility::Visibility;

pub(super) const PROFILE: Profile = Profile {
    name: class::DELAYED_REACTIVE,
    // Users who stay put, or are not recorded, show no reaction.
    needs: Visibility { users_move: true, ..Visibility::OBSERVED },
    tracker: Some(|channels, horizon| Box::new(DelayTracker::new(channels, horizon))),
    ..Profile::PLAIN
};

/// Estimates the jammer's delay. The channels that were used that long ago are at risk.
#[derive(Debug, Clone)]
struct DelayTracker {
    reactions: Reactions,
    /// The delay that `risk` rests on.
    delay: usize,
    risk: Vec<f32>,
}

impl DelayTracker {
    fn new(channels: usize, horizon: Horizon) -> Self {
        let reactions = Reactions::new(channels, horizon);
        Self { delay: reactions.best_delay(), reactions, risk: vec![0.0; channels] }
    }
}

impl Tracker for DelayTracker {
    fn learn(&mut self, slot: &Slot) {
        self.reactions.learn(slot);
    }

    fn evidence(&self) -> Option<Evidence> {
        Some(self.reactions.evidence(self.reactions.best_delay()))
    }
}

impl Countermeasure for DelayTracker {
    fn policy(&self) -> &str {
        PROFILE.name
    }

    fn observe(&mut self, slot: &Slot, belief: f32) {
        if belief > LIKELY {
            self.learn(slot);
            self.delay = self.reactions.best_delay();
        } else {
            self.reactions.pass(slot);
        }
        self.risk.fill(0.0);
        self.reactions.next_targets(self.delay).iter().for_each(|channel| self.risk[channel] = 1.0);
    }

    fn risk(&self) -> &[f32] {
        &self.risk
    }

    fn stance(&self) -> Stance {
        Stance::Roam
    }

    fn reason(&self) -> String {
        let delay = self.delay;
        format!(
            "channels are jammed with a delay of {delay} after use; avoid those used that many slots ago"
        )
    }
}
