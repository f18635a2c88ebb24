use super::{Countermeasure, Stance};
use crate::sim::Slot;
use crate::sim::policy::FastReactive;

/// Gives the jammer more targets than it can take, since no choice of channels escapes it.
#[derive(Debug)]
pub(super) struct SendDecoys {
    pub budget: usize,
}

impl Countermeasure for SendDecoys {
    fn policy(&self) -> &str {
        FastReactive::NAME
    }

    fn observe(&mut self, _: &Slot, _: f32) {}

    fn risk(&self) -> &[f32] {
        &[]
    }

    fn stance(&self) -> Stance {
        Stance::Decoy
    }

    fn reason(&self) -> String {
        let remedy =
            if self.budget > 0 { "send decoys to draw it off" } else { "hopping will not help" };
        format!("any channel is jammed as soon as it is used; {remedy}")
    }
}
