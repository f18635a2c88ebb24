//! Stretches of time in which something is different.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::policy::MAX_SLOTS;
use crate::{Error, Rng};

/// Spells that begin and end at random. Both they and the gaps have geometric lengths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spells {
    /// The mean length of a spell, in slots.
    pub length: usize,
    /// The mean number of slots between two spells.
    pub gap: usize,
}

impl Spells {
    pub(super) fn check(self) -> Result<(), Error> {
        Error::check("a spell's length", &self.length, 1..=MAX_SLOTS)?;
        Error::check("a spell's gap", &self.gap, 1..=MAX_SLOTS)
    }

    /// Whether a slot lies in a spell, given whether the one before it did.
    pub(super) fn step(self, in_spell: bool, rng: &mut Rng) -> bool {
        let mean_slots = if in_spell { self.length } else { self.gap };
        let changes = rng.random_bool(1.0 / mean_slots as f64);
        in_spell != changes
    }
}
