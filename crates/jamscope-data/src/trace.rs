//! A whole trace in memory.

use jamscope_core::class::MAX_CLASSES;
use jamscope_core::{Seed, Slot};
use jamscope_sim::{Scenario, Simulator};

use crate::Error;

/// Slots in order, with the jammer's true policy where it is known.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    /// What the network knew of each slot.
    pub slots: Vec<Slot>,
    /// Each slot's policy, as an index into `classes`.
    pub labels: Vec<Option<u8>>,
    /// The policies' names.
    pub classes: Vec<String>,
}

impl Trace {
    /// Simulates `slots` slots.
    pub fn simulate(scenario: &Scenario, seed: Seed, slots: usize) -> Self {
        let mut simulator = Simulator::new(scenario, seed);
        let play = |_| {
            let step = simulator.step();
            (step.slot.clone(), u8::try_from(step.class).ok())
        };
        let (slots, labels) = (0..slots).map(play).unzip();
        Self { slots, labels, classes: scenario.classes().to_vec() }
    }

    /// Checks that there is a label, or `None`, for each slot, and a class for each label.
    ///
    /// # Errors
    /// If there is not.
    pub fn check(&self) -> Result<(), Error> {
        let named =
            self.labels.iter().flatten().all(|&label| usize::from(label) < self.classes.len());
        if named && self.labels.len() == self.slots.len() {
            Ok(())
        } else {
            Err(Error::Mislabelled)
        }
    }

    /// Adds a slot, with its policy's name if it has one.
    ///
    /// # Errors
    /// If that makes more than 255 policies.
    pub fn push(&mut self, slot: &Slot, policy: Option<&str>) -> Result<(), Error> {
        let label = policy.map(|name| class_in(&mut self.classes, name)).transpose()?;
        self.slots.push(slot.clone());
        self.labels.push(label);
        Ok(())
    }

    /// Renumbers the labels as indices into `classes`, to which it adds the names that are new.
    ///
    /// # Errors
    /// If that makes more than 255 policies, or as [`Self::check`].
    pub fn relabel(&mut self, classes: &mut Vec<String>) -> Result<(), Error> {
        self.check()?;
        let new: Vec<u8> =
            self.classes.iter().map(|name| class_in(classes, name)).collect::<Result<_, _>>()?;
        self.labels.iter_mut().flatten().for_each(|label| *label = new[usize::from(*label)]);
        self.classes.clone_from(classes);
        Ok(())
    }

    /// Moves the labels of a tenth of the slots, in stretches spread over the trace, to a copy.
    /// Training on this and scoring on the copy gives a held-out accuracy.
    #[must_use]
    pub fn hold_out(&mut self) -> Self {
        let mut held = Self { labels: vec![None; self.labels.len()], ..self.clone() };
        let stretch = (self.labels.len() / 50).clamp(1, 500);
        for (kept, held) in
            self.labels.chunks_mut(stretch).zip(held.labels.chunks_mut(stretch)).skip(9).step_by(10)
        {
            kept.swap_with_slice(held);
        }
        held
    }
}

fn class_in(classes: &mut Vec<String>, name: &str) -> Result<u8, Error> {
    let index = classes.iter().position(|class| class == name).unwrap_or(classes.len());
    if index >= MAX_CLASSES {
        return Err(Error::TooManyClasses);
    }
    classes.extend((index == classes.len()).then(|| name.to_owned()));
    Ok(index as u8)
}
