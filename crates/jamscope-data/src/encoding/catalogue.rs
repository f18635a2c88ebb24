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
        let name = name.parse::<Self>()?.name();
        let recorded = |encoding: &Self| encoding.name() == name && encoding.version() == version;
        Self::ALL.iter().copied().find(recorded).ok_or(Error::UnknownVersion { name, version })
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
        let versions = Self::ALL.iter().copied().filter(|encoding| encoding.name() == name);
        let newest = versions.max_by_key(|encoding| encoding.version());
        newest.ok_or_else(|| Error::UnknownEncoding(name.to_owned()))
    }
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
