//! Why a value is refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why a slot or a channel plan is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("a band must have from 1 to 1024 channels, not {0}")]
    BandSize(usize),
    #[error("two channels are both labelled {0}")]
    RepeatedLabel(String),
    #[error("the channels' frequencies must be finite and ascending")]
    DisorderedFrequencies,
    #[error("the slot's `{set}` is on a band of {found} channels, where {expected} are expected")]
    OtherBand { set: &'static str, found: usize, expected: usize },
    #[error("channel {0} of the slot is marked as jammed, but not as observed")]
    JammedUnobserved(usize),
    #[error("there is no channel {0}")]
    NoSuchChannel(String),
}

/// A parameter that is out of its range.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name} must be {allowed}, not {value}")]
#[non_exhaustive]
pub struct OutOfRange {
    /// The parameter's name.
    pub name: &'static str,
    /// What it was.
    pub value: String,
    /// What it may be.
    pub allowed: String,
}

impl OutOfRange {
    /// The error for a `value` that is not what `allowed` describes, such as "positive".
    pub fn new(name: &'static str, value: impl Display, allowed: impl Display) -> Self {
        Self { name, value: value.to_string(), allowed: allowed.to_string() }
    }

    /// Checks that a parameter lies in a range.
    ///
    /// # Errors
    /// If it does not, or is NaN.
    pub fn check<T: PartialOrd + Display>(
        name: &'static str,
        value: &T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(value) {
            return Ok(());
        }
        Err(Self::new(name, value, format_args!("from {} to {}", range.start(), range.end())))
    }
}
