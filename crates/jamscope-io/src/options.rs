//! How to read a file.

use std::ops::Range;

use crate::{Cause, Kind};

/// How to read a file. By default everything is found from its content.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FileOptions {
    /// The kind of file.
    pub kind: Option<Kind>,
    /// The part of a sweep log, or of a power table of frequencies, to read, in Hz.
    pub band: Option<Range<f64>>,
    /// The width in Hz of the channels into which the bins or columns of such a file are merged.
    pub channel_width: Option<f64>,
}

impl FileOptions {
    /// An option that is set and that needs the file's frequencies, in words.
    pub(crate) fn needing_frequencies(&self) -> Option<&'static str> {
        match (&self.band, self.channel_width) {
            (None, None) => None,
            (Some(_), _) => Some("a band"),
            (None, Some(_)) => Some("a channel width"),
        }
    }

    /// Refuses an option that would be ignored.
    pub(crate) fn check(&self, kind: Kind) -> Result<(), Cause> {
        match self.needing_frequencies() {
            Some(option) if !kind.has_power() => Err(Cause::Inapplicable { option, kind }),
            _ => Ok(()),
        }
    }
}
