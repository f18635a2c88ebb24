//! The closed loop: recognise, then choose.

use super::{Choice, Countermeasure, Planner, Request};
use crate::sim::{ChannelSet, Rng, Seed, Slot, Users};
use crate::{Error, Model, Recognizer, Verdict};

/// Picks channels for the next slot from past slots alone. Neither call allocates.
///
/// All that it is ever given is a [`Slot`] that is over, which does not hold the true policy.
#[derive(Debug)]
pub struct Defender {
    recognizer: Recognizer,
    planner: Planner,
    class: Option<usize>,
}

impl Defender {
    /// Starts on a band. The seed breaks ties; keep it from the jammer.
    ///
    /// # Errors
    /// If the request cannot be met, or the model is for another band.
    pub fn new(model: &Model, request: Request, seed: Seed) -> Result<Self, Error> {
        let recognizer = Recognizer::new(model, request.allowed.band())?;
        Ok(Self { recognizer, planner: Planner::new(model.classes(), request, seed)?, class: None })
    }

    /// Answers one of the model's classes with this countermeasure.
    #[must_use]
    pub fn with(self, countermeasure: impl Countermeasure + 'static) -> Self {
        Self { planner: self.planner.with(countermeasure), ..self }
    }

    /// Takes note of the slot just gone. Its `users` should include any decoys.
    ///
    /// # Errors
    /// As [`Recognizer::observe`].
    pub fn observe(&mut self, slot: &Slot) -> Result<Verdict<'_>, Error> {
        let verdict = self.recognizer.observe(slot)?;
        self.planner.observe(slot, verdict.probabilities);
        self.class = verdict.class;
        Ok(verdict)
    }

    /// Picks channels for the next slot.
    pub fn choose(&mut self) -> &Choice {
        self.planner.choose()
    }

    /// See [`Planner::risk`].
    pub fn risk(&self) -> &[f32] {
        self.planner.risk()
    }

    /// Says what is done about the last verdict and why, to a person.
    pub fn reason(&self) -> String {
        self.planner.reason(self.class)
    }
}

/// In a simulation, a slot that the model cannot read leaves the defender's plan as it was.
impl Users for Defender {
    fn choose(&mut self, _: &mut Rng, active: &mut ChannelSet) {
        self.planner.choose().on_air(active);
    }

    fn observe(&mut self, slot: &Slot) {
        Self::observe(self, slot).ok();
    }
}
