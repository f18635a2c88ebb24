//! Why a scenario is refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

use jamscope_core::OutOfRange;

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
    #[error(transparent)]
    Parameter(#[from] OutOfRange),
    /// One of a band's occupants is refused.
    #[error("occupant {number} of the band: {cause}")]
    Occupant {
        /// Its place in the list, from 1.
        number: usize,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// A band's frequencies make no channel plan.
    #[error(transparent)]
    Plan(#[from] jamscope_core::Error),
    /// The jammer has nothing to draw from.
    #[error("a scenario needs at least one policy")]
    NoPolicies,
    /// The text is not a scenario.
    #[cfg(feature = "toml")]
    #[error("{}", .0.to_string().trim_end())]
    Toml(Box<toml::de::Error>),
}

impl Error {
    /// Checks that a parameter lies in a range, as a policy's `prepare` should.
    ///
    /// # Errors
    /// [`Error::Parameter`] if it does not.
    pub fn check<T: PartialOrd + Display>(
        name: &'static str,
        value: &T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        Ok(OutOfRange::check(name, value, range)?)
    }
}
