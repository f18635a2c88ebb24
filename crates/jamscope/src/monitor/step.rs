//! What a monitor makes of one slot.

use jamscope_core::{Row, Slot};
use jamscope_sense::usual::Background;

use super::Event;
use crate::Verdict;

/// What a monitor makes of one slot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The slot, as it was pushed.
    pub row: &'a Row,
    /// The policy of the jammer that takes the most of the band; or else `idle`, `standing` or
    /// `unknown`. A jammer's first slots come before it is confirmed, so they do not have its policy.
    pub policy: &'a str,
    /// The probability of that policy.
    pub confidence: f32,
    /// The probability of each of the model's classes, for that jammer.
    pub verdict: Verdict<'a>,
    /// The cells that are jammed. Ordinary traffic and steady signals are free here.
    pub jamming: &'a Slot,
    /// What has become known in this slot.
    pub events: &'a [Event],
    /// What is usual, unless the baseline is `None` or the recording holds bits.
    pub background: Option<&'a Background>,
    /// The probabilities by which to plan. Without a baseline they are for all of `jamming`, since a
    /// plan for one of several jammers would walk into the others.
    pub(crate) to_plan_by: &'a [f32],
}

/// What one of the monitor's two ways of working makes of a slot.
#[derive(Clone, Copy)]
pub(super) struct Judgement<'a> {
    pub policy: &'a str,
    pub confidence: f32,
    pub verdict: Verdict<'a>,
    pub jamming: &'a Slot,
    pub background: Option<&'a Background>,
    pub to_plan_by: &'a [f32],
}
