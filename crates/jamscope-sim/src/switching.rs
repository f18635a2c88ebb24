//! How long the jammer keeps a policy.

use rand::RngExt;
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use crate::Rng;

/// How the time between switches varies about its mean, K.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Switching {
    /// Not at all, as in the paper.
    #[default]
    Fixed,
    /// Uniformly, by up to half of K either way.
    Jittered,
    /// Geometrically: a switch has probability 1/K in every slot.
    Memoryless,
}

impl Switching {
    /// Draws the length of a spell, in slots.
    pub(crate) fn draw(self, mean: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Fixed => mean,
            Self::Jittered => rng.random_range(mean - mean / 2..=mean.saturating_add(mean / 2)),
            Self::Memoryless => {
                1 + (rng.sample::<f64, _>(Exp1) / -(-1.0 / mean as f64).ln_1p()) as usize
            }
        }
    }
}
