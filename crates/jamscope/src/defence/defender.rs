//! The closed loop: recognise, then choose.

use jamscope_core::{ChannelSet, Rng, Seed, Slot};
use jamscope_sim::Users;

use super::{Choice, Planner, Request};
use crate::policies::Countermeasure;
use crate::{Error, Model, Recognizer, Verdict};

/// Picks channels for the next slot from past slots alone. Observing and choosing never allocate.
///
/// All that it is ever given is a [`Slot`] that is over, which does not hold the true policy.
#[derive(Debug, Clone)]
pub struct Defender {
    recognizer: Recognizer,
    planner: Planner,
}

impl Defender {
    /// Starts on a band. The seed breaks ties; keep it from the jammer.
    ///
    /// # Errors
    /// If the request cannot be met, or the model is for another band.
    pub fn new(model: &Model, request: Request, seed: Seed) -> Result<Self, Error> {
        let recognizer = Recognizer::new(model, request.allowed.band())?;
        Ok(Self { recognizer, planner: Planner::new(model.classes(), request, seed)? })
    }

    /// Answers one of the model's classes with this countermeasure.
    ///
    /// # Errors
    /// If the countermeasure's policy is not one of the model's classes.
    pub fn with(self, countermeasure: impl Countermeasure + 'static) -> Result<Self, Error> {
        Ok(Self { planner: self.planner.with(countermeasure)?, ..self })
    }

    /// Forgets every slot so far, as if it were new. It keeps its countermeasures and its seed.
    pub fn reset(&mut self) {
        self.recognizer.reset();
        self.planner.reset();
    }

    /// Takes note of the slot just gone. Its `users` should include any decoys.
    ///
    /// # Errors
    /// As [`Recognizer::observe`].
    pub fn observe(&mut self, slot: &Slot) -> Result<Verdict<'_>, Error> {
        let verdict = self.recognizer.observe(slot)?;
        self.planner.observe(slot, verdict.probabilities);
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
        self.planner.reason(self.verdict().and_then(|verdict| verdict.class))
    }

    /// The verdict on the last slot, if there has been one.
    pub fn verdict(&self) -> Option<Verdict<'_>> {
        self.recognizer.verdict()
    }

    /// The planner, which holds the request and the last choice.
    pub fn planner(&self) -> &Planner {
        &self.planner
    }

    pub(super) fn planner_mut(&mut self) -> &mut Planner {
        &mut self.planner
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

    fn reset(&mut self, _: &mut Rng) {
        Self::reset(self);
    }
}
