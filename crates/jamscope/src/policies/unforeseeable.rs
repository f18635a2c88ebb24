//! `random` and `idle`, under which no channel is safer than another.

use jamscope_core::{Slot, class};

use super::{Countermeasure, Onset, Profile, Tracker};
use crate::Evidence;
use crate::visibility::Visibility;

pub(super) const RANDOM: Profile = Profile {
    name: class::RANDOM,
    tracker: Some(|_, _| Box::new(Unforeseeable { policy: class::RANDOM })),
    ..Profile::PLAIN
};

pub(super) const IDLE: Profile = Profile {
    name: class::IDLE,
    is_jammer: false,
    // Behind the network's own signal, a fast reactive jammer and no jammer look alike.
    needs: Visibility { users_observed: true, ..Visibility::OBSERVED },
    onset: Onset::Quick,
    tracker: Some(|_, _| Box::new(Unforeseeable { policy: class::IDLE })),
};

/// There is nothing to estimate, and nothing to gain by moving.
#[derive(Debug, Clone)]
struct Unforeseeable {
    policy: &'static str,
}

impl Tracker for Unforeseeable {
    fn learn(&mut self, _: &Slot) {}

    fn evidence(&self) -> Option<Evidence> {
        None
    }
}

impl Countermeasure for Unforeseeable {
    fn policy(&self) -> &str {
        self.policy
    }

    fn observe(&mut self, _: &Slot, _: f32) {}

    fn risk(&self) -> &[f32] {
        &[]
    }

    fn reason(&self) -> String {
        "no channel is safer than another; stay put".into()
    }
}
