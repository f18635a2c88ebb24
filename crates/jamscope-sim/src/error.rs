//! Why a scenario is refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why a scenario is refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Users do not share channels, so each needs one.
    #[error("{users} users do not fit on {channels} channels")]
    TooManyUsers {
        /// N
        users: usize,
        /// L
        channels: usize,
    },
    /// A parameter is out of its range.
    #[error("{name} must be {allowed}, not {value}")]
    Parameter {
        /// The parameter, as a scenario file spells it.
        name: &'static str,
        /// What it was.
        value: String,
        /// What it may be.
        allowed: String,
    },
    /// The jammer has nothing to draw from.
    #[error("a scenario needs at least one policy")]
    NoPolicies,
    /// The text is not a scenario.
    #[error("{}", .0.to_string().trim_end())]
    Toml(Box<toml::de::Error>),
}

impl Error {
    /// Checks that a parameter lies in a range.
    ///
    /// # Errors
    /// [`Error::Parameter`] if it does not.
    pub fn check<T: PartialOrd + Display>(
        name: &'static str,
        value: &T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(value) {
            return Ok(());
        }
        let allowed = format!("from {} to {}", range.start(), range.end());
        Err(Self::Parameter { name, value: value.to_string(), allowed })
    }
}
