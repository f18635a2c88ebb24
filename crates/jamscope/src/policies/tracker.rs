//! Estimating a policy's parameters from the slots in which it is at work.

use jamscope_core::Slot;

use super::Countermeasure;
use crate::Evidence;

/// Estimates one policy's parameters. As a [`Countermeasure`], it learns from the slots in which
/// the policy is likely, and forecasts each next slot from the same estimate.
pub(crate) trait Tracker: Countermeasure {
    /// Learns from a slot that is known to belong to the policy, and makes no forecast.
    fn learn(&mut self, slot: &Slot);

    /// The estimate, if the slots so far have given one.
    fn evidence(&self) -> Option<Evidence>;
}

dyn_clone::clone_trait_object!(Tracker);

/// The belief above which a policy is likelier than all the rest together.
pub(super) const LIKELY: f32 = 0.5;

/// How far back a tracker's counts reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Horizon {
    /// To its first slot, for the evidence of a whole episode.
    Whole,
    /// A few slots, so that a defender follows a jammer that changes.
    Recent,
}

impl Horizon {
    /// Ages counts by one slot. Over the recent horizon, they keep the share `retention`.
    pub(super) fn age(self, counts: &mut [f64], retention: f64) {
        /// It keeps a count that is left to decay from becoming denormal, which is slow.
        const FLOOR: f64 = 1e-12;
        if self == Self::Recent {
            counts.iter_mut().for_each(|count| *count = *count * retention + FLOOR);
        }
    }
}
