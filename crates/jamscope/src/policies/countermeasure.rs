//! The answer to one policy.

use std::fmt::Debug;

use dyn_clone::DynClone;
use jamscope_core::Slot;

/// The answer to one policy. Deriving `Clone` provides [`DynClone`].
pub trait Countermeasure: DynClone + Debug + Send + Sync {
    /// The class that it answers.
    fn policy(&self) -> &str;

    /// Takes note of a slot, in which the jammer had this policy with probability `belief`.
    fn observe(&mut self, slot: &Slot, belief: f32);

    /// Each channel's probability of being jammed in the next slot, if the policy goes on. The
    /// slice has one value for each channel, or none if no channel is safer than another.
    fn risk(&self) -> &[f32];

    /// What to do where the risks give no reason to move.
    fn stance(&self) -> Stance {
        Stance::Stay
    }

    /// Says what it does and why, to a person.
    fn reason(&self) -> String;
}

dyn_clone::clone_trait_object!(Countermeasure);

/// What to do where the risks give no reason to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stance {
    /// Stay, since hopping has a cost.
    Stay,
    /// Hop at random, or the policy could not be told from others.
    Roam,
    /// Roam, and send any decoys that the budget allows.
    Decoy,
}
