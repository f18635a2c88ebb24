//! Every encoding, in every version that has been released.

use std::fmt;
use std::str::FromStr;

use jamscope_core::{ChannelPlan, Slot};
use serde::{Serialize, Serializer};

use super::{Feature, Relational, feature};
use crate::Error;

/// How slots become a network's inputs.
///
/// Each variant is one version of an encoding, and its features never change, since users have
/// stored models that were trained on them. A new version is a new variant with the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The paper's 2L raw bits; see [`Slot::paper_bits`].
    Paper,
    /// Features that suit any band; see [`Relational`].
    Relational,
}

impl Encoding {
    /// Every version of every encoding.
    pub const ALL: &[Self] = &[Self::Paper, Self::Relational];

    /// The encoding that a model file records.
    ///
    /// # Errors
    /// If this release has no encoding of that name, or not that version of it.
    pub fn find(name: &str, version: u32) -> Result<Self, Error> {
        let known = name.parse::<Self>()?.name();
        pick(Self::catalogue(), name, Some(version))
            .ok_or(Error::UnknownVersion { name: known, version })
    }

    fn catalogue() -> impl Iterator<Item = Entry<Self>> {
        Self::ALL.iter().map(|&value| Entry { name: value.name(), version: value.version(), value })
    }

    /// The name, which all its versions share.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Relational => "relational",
        }
    }

    /// The version, from 1.
    pub const fn version(self) -> u32 {
        match self {
            Self::Paper | Self::Relational => 1,
        }
    }

    /// The length of one input, on a band of `channels`.
    pub const fn features(self, channels: usize) -> usize {
        match self {
            Self::Paper => 2 * channels,
            Self::Relational => Relational::FEATURES,
        }
    }

    /// The name and the meaning of each value in an input, in order.
    pub fn describe(self, plan: &ChannelPlan) -> Vec<Feature> {
        match self {
            Self::Paper => feature::paper(plan),
            Self::Relational => feature::relational(),
        }
    }

    /// The one size of band whose inputs have this length, or `None` if the length does not depend
    /// on the band.
    pub const fn band_for(self, features: usize) -> Option<usize> {
        match self {
            Self::Paper => Some(features / 2),
            Self::Relational => None,
        }
    }

    /// Whether it can only encode a recording that says which channels the network used.
    pub const fn needs_users(self) -> bool {
        match self {
            Self::Paper => true,
            Self::Relational => false,
        }
    }

    /// Whether it can tell a cell that was not observed from one that was free.
    pub const fn holds_unobserved(self) -> bool {
        match self {
            Self::Paper => false,
            Self::Relational => true,
        }
    }

    /// Checks that it can hold a slot on a band of `channels`. `index` numbers the slot in the error.
    ///
    /// # Errors
    /// If the slot fails [`Slot::check`], or the paper's encoding meets an unobserved cell.
    #[inline]
    pub fn check(self, slot: &Slot, channels: usize, index: u64) -> Result<(), Error> {
        slot.check(channels)?;
        match self {
            Self::Paper => slot.paper_bits().map(drop).ok_or(Error::Unobserved(index)),
            Self::Relational => Ok(()),
        }
    }
}

/// A name alone means the newest version.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        pick(Self::catalogue(), name, None).ok_or_else(|| Error::UnknownEncoding(name.to_owned()))
    }
}

struct Entry<T> {
    name: &'static str,
    version: u32,
    value: T,
}

/// The entry with this name and version, or without a version the newest with this name.
fn pick<T>(entries: impl Iterator<Item = Entry<T>>, name: &str, version: Option<u32>) -> Option<T> {
    let fits = |entry: &Entry<T>| entry.name == name && version.is_none_or(|v| v == entry.version);
    entries.filter(fits).max_by_key(|entry| entry.version).map(|entry| entry.value)
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::{Entry, pick};

    #[test]
    fn an_old_version_is_still_found_beside_a_new_one() {
        let find = |version| {
            let entries = [("a", 2, "new"), ("a", 1, "old"), ("b", 3, "other")];
            let entries = entries.map(|(name, version, value)| Entry { name, version, value });
            pick(entries.into_iter(), "a", version)
        };
        assert_eq!(
            [Some(1), Some(2), Some(3), None].map(find),
            [Some("old"), Some("new"), None, Some("new")]
        );
    }
}
