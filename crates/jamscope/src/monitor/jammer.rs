//! What is known about one jammer.

use std::ops::Range;

use jamscope_core::{ChannelPlan, ChannelSet, class};

use crate::{Evidence, Stamp};

/// A constant jammer that takes this share of the band is a barrage. Strong signals hide the rest.
const BARRAGE: f32 = 0.75;

/// What is known about one jammer.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Jammer {
    /// A number that is its own in this recording, from 1.
    pub id: u64,
    /// Its first slot.
    pub start: Stamp,
    /// Its last slot so far.
    pub end: Stamp,
    /// One of the model's classes, `hopping` or `unknown`.
    pub policy: String,
    /// The probability of that policy, given that it is a jammer.
    pub confidence: f32,
    /// Every channel that it has taken.
    pub channels: ChannelSet,
    /// The mean power of its cells in the recording's dB, if the recording holds powers.
    pub level: Option<f32>,
    /// How far that is above what is usual on those channels, in dB, if that is known.
    pub above_usual: Option<f32>,
    /// The share of its slots in which it was seen.
    pub duty: f32,
    /// What was seen, measured on its cells and not by the network.
    pub evidence: Evidence,
    /// The mean length of a slot in seconds, if the recording has times.
    pub slot_seconds: Option<f64>,
}

impl Jammer {
    /// From the lowest channel that it has taken to the highest.
    pub fn span(&self) -> Range<usize> {
        let mut blocks = self.channels.blocks();
        let first = blocks.next().unwrap_or(0..self.channels.band());
        first.start..blocks.last().unwrap_or(first).end
    }

    /// Its policy in the field's usual words: `combat` is "constant (combat)", or "pulsed (combat)"
    /// or "barrage (combat)" where that says more.
    pub fn title(&self) -> &str {
        let is_wide = |set: &ChannelSet| set.len() as f32 >= BARRAGE * set.band() as f32;
        match &self.evidence {
            _ if self.policy != class::COMBAT => &self.policy,
            Evidence::Steady(channels) if is_wide(channels) => "barrage (combat)",
            Evidence::Pulses { .. } => "pulsed (combat)",
            _ => "constant (combat)",
        }
    }

    /// The evidence in words, with frequencies and times where they are known.
    pub fn describe(&self, plan: &ChannelPlan) -> String {
        self.evidence.describe(plan, self.slot_seconds)
    }
}
