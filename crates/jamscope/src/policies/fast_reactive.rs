//! `fast-reactive`: the channels that the network is using in this very slot.

use jamscope_core::{Slot, class};

use super::reactions::Reactions;
use super::{Countermeasure, Onset, Profile, Stance, Tracker};
use crate::Evidence;
use crate::visibility::Visibility;

pub(super) const PROFILE: Profile = Profile {
    name: class::FAST_REACTIVE,
    is_jammer: true,
    // It shows only on the channels in use, and only as the users move.
    needs: Visibility { users_move: true, users_observed: true, ..Visibility::OBSERVED },
    // Lost packets can mimic a weak one.
    onset: Onset::OnlyConfident,
    tracker: Some(|channels, horizon| Box::new(HitTracker(Reactions::new(channels, horizon)))),
};

/// Counts how many transmissions are hit. No choice of channels escapes this jammer, so the only
/// answer is to give it more targets than it can take.
#[derive(Debug, Clone)]
struct HitTracker(Reactions);

impl Tracker for HitTracker {
    fn learn(&mut self, slot: &Slot) {
        self.0.learn(slot);
    }

    fn evidence(&self) -> Option<Evidence> {
        Some(self.0.evidence(0))
    }
}

impl Countermeasure for HitTracker {
    fn policy(&self) -> &str {
        PROFILE.name
    }

    fn observe(&mut self, _: &Slot, _: f32) {}

    fn risk(&self) -> &[f32] {
        &[]
    }

    fn stance(&self) -> Stance {
        Stance::Decoy
    }

    fn reason(&self) -> String {
        "any channel is jammed as soon as it is used, so hopping will not help".into()
    }
}
