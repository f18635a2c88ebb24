//! The kinds of file that can be read.

use std::fmt;

use serde::Deserialize;
use serde::de::IntoDeserializer;

/// The kinds of file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// CSV with `user_` and `jammer_` columns.
    Trace,
    /// The paper's 2L + 1 or 2L columns, as CSV or `.npy`.
    #[serde(alias = "paper-matrix")]
    Matrix,
    /// CSV of dB, a column for each channel.
    #[serde(alias = "power-table")]
    Power,
    /// The CSV of `rtl_power`, `rx_power`, `hackrf_sweep` or `soapy_power`.
    #[serde(alias = "sweep-log")]
    Sweep,
}

impl Kind {
    /// Whether its cells are powers, and not bits.
    pub fn has_power(self) -> bool {
        matches!(self, Self::Power | Self::Sweep)
    }

    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Trace => "a trace",
            Self::Matrix => "a paper matrix",
            Self::Power => "a power table",
            Self::Sweep => "a sweep log",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.described())
    }
}

impl std::str::FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
