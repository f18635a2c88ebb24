//! How strong signals are.

use jamscope_core::OutOfRange;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::{Error, Rng};

/// The largest size of any level in dB. It is beyond the range of a 16-bit converter (96 dB), and
/// keeps every sum of powers finite.
pub(super) const MAX_DB: f64 = 150.0;

/// The largest jitter in dB. At this size a signal is no longer steady in any sense.
pub(super) const MAX_JITTER_DB: f64 = 10.0;

/// The levels at which an occupant's transmissions arrive, in dB above the noise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Levels {
    /// Each has a level drawn uniformly from the lower of these to the higher.
    Between([f64; 2]),
    /// Each comes from one of a few stations, which have these levels.
    Stations(Vec<f64>),
}

impl Default for Levels {
    fn default() -> Self {
        Self::Between([10.0, 25.0])
    }
}

impl Levels {
    pub(super) fn check(&self) -> Result<(), Error> {
        let levels = match self {
            Self::Between(ends) => ends.as_slice(),
            Self::Stations(levels) => levels,
        };
        if levels.is_empty() {
            return Err(OutOfRange::new("stations", "empty", "a list of levels").into());
        }
        levels.iter().try_for_each(|&level| check_level("levels", level))
    }

    /// The power of one transmission.
    pub(super) fn draw(&self, rng: &mut Rng) -> f32 {
        power_of(match self {
            Self::Between([a, b]) => a + (b - a) * rng.random::<f64>(),
            Self::Stations(levels) => levels[rng.random_range(0..levels.len())],
        })
    }
}

pub(super) fn check_level(name: &'static str, db: f64) -> Result<(), Error> {
    Error::check(name, &db, -MAX_DB..=MAX_DB)
}

/// A level in dB as a ratio of powers.
pub(super) fn power_of(db: f64) -> f32 {
    ((db * (std::f64::consts::LN_10 / 10.0)) as f32).exp()
}

/// The power of a level that errs by a normal amount, whose standard deviation is `jitter_db`.
pub(super) fn jittered(db: f64, jitter_db: f64, rng: &mut Rng) -> f32 {
    power_of(db + jitter_db * rng.sample::<f64, _>(StandardNormal))
}
