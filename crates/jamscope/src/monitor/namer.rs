//! Names one jammer's policy from its own cells.

use jamscope_core::{ChannelSet, Slot, class};

use super::foresight::Foresight;
use super::patterns::Pattern;
use crate::{Recognizer, Verdict, policies};

/// The share of the earlier slots' say that is kept at each slot: a memory of about 250.
const RETENTION: f32 = 0.996;
/// After this many slots with this mean probability, the recogniser has no more to say about a pattern.
const SETTLED_SLOTS: u32 = 64;
const SETTLED: f32 = 0.9;

/// A recogniser that sees one jammer and nothing else, and the mean of what it has said.
#[derive(Debug, Clone)]
pub(super) struct Namer {
    recognizer: Recognizer,
    classes: Vec<String>,
    /// Whether the model can be told that a cell was not observed.
    takes_holes: bool,
    slot: Slot,
    /// Each class's mean probability, given that there is a jammer, and the slots behind that.
    means: Vec<f32>,
    slots: f32,
    /// The slots that it has read of the present pattern.
    read: u32,
    foresight: Foresight,
}

impl Namer {
    pub(super) fn new(model: &crate::Model, channels: usize) -> Result<Self, crate::Error> {
        let classes = model.classes().to_vec();
        Ok(Self {
            recognizer: Recognizer::new(model, channels)?,
            takes_holes: model.encoding().holds_unobserved(),
            slot: Slot::quiet(channels),
            means: vec![1.0 / classes.len() as f32; classes.len()],
            classes,
            slots: 0.0,
            read: 0,
            foresight: Foresight::new(channels),
        })
    }

    /// Takes the jammer's cells in a slot. The slots in which it rests are left out, unless it is a
    /// reaction, whose timing is the point; so a pulsed jammer is named for what it does when on.
    pub(super) fn push(&mut self, whole: &Slot, own: &ChannelSet, pattern: &Pattern) {
        self.foresight.push(own);
        if own.is_empty() && !matches!(pattern, Pattern::Reaction(_)) {
            return;
        }
        let said = self.verdict();
        if self.read >= SETTLED_SLOTS && said.confidence() >= SETTLED && pattern.fits(said.policy())
        {
            return;
        }
        self.read = self.read.saturating_add(1);
        self.slot.users.clone_from(&whole.users);
        self.slot.jammed.clone_from(own);
        if self.takes_holes {
            self.slot.observed.clone_from(&whole.observed);
        }
        let Ok(verdict) = self.recognizer.observe(&self.slot) else { return };
        let jamming = |class: usize| {
            let is_jammer = policies::profile(&verdict.classes[class]).is_jammer;
            if is_jammer { verdict.probabilities[class] } else { 0.0 }
        };
        let total: f32 = (0..self.means.len()).map(jamming).sum();
        if verdict.class.is_some() && total > 0.0 {
            self.slots = RETENTION * self.slots + 1.0;
            for (class, mean) in self.means.iter_mut().enumerate() {
                *mean += (jamming(class) / total - *mean) / self.slots;
            }
        }
    }

    /// Has the recogniser read on, since the jammer's pattern has changed.
    pub(super) fn reconsider(&mut self) {
        self.read = 0;
    }

    pub(super) fn verdict(&self) -> Verdict<'_> {
        Verdict::new(&self.classes, &self.means)
    }

    /// The policy and its probability. What the recogniser finds no order in is `hopping` if its own
    /// past foretells it.
    pub(super) fn name(&self, pattern: &Pattern) -> Name<'_> {
        let verdict = self.verdict();
        let named = &self.classes[verdict.likeliest];
        let has_order = verdict.class.is_some()
            && named != class::RANDOM
            && pattern.may_be(named, verdict.confidence());
        let is_foretold = self.foresight.skill().is_some() || pattern.period().is_some();
        if is_foretold && !has_order {
            Name {
                policy: class::HOPPING,
                confidence: self.foresight.skill().unwrap_or(0.0).max(verdict.confidence()),
            }
        } else {
            Name { policy: verdict.policy(), confidence: verdict.confidence() }
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Name<'a> {
    pub policy: &'a str,
    pub confidence: f32,
}
