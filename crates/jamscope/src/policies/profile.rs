//! The facts about a policy that recognition, episodes and defence depend on.

use super::{Horizon, Tracker};
use crate::visibility::Visibility;

/// The facts about a policy that recognition, episodes and defence depend on.
#[derive(Debug)]
pub(crate) struct Profile {
    pub name: &'static str,
    pub is_jammer: bool,
    /// What a trace must have shown before the policy can be told from the others.
    pub needs: Visibility,
    pub onset: Onset,
    pub tracker: Option<StartTracker>,
}

/// Starts a policy's tracker on a band of so many channels.
type StartTracker = fn(usize, Horizon) -> Box<dyn Tracker>;

impl Profile {
    /// A jammer about which nothing more is known.
    pub(crate) const PLAIN: Self = Self {
        name: "",
        is_jammer: true,
        needs: Visibility::OBSERVED,
        onset: Onset::Slow,
        tracker: None,
    };
}

/// What starts an episode on a quiet band, apart from a run of confident verdicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Onset {
    /// A run as long, of verdicts that need not be confident.
    Quick,
    /// A run twice as long, so that stray noise is not called a jammer.
    Slow,
    /// Nothing else.
    OnlyConfident,
}
