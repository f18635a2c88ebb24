//! How to read a file.

use std::ops::Range;

use crate::{Cause, Kind};

/// How to read a file. By default everything is found from its content.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FileOptions {
    /// The kind of file.
    pub kind: Option<Kind>,
    /// The part of a sweep log to read, in Hz.
    pub band: Option<Range<f64>>,
    /// The width in Hz of the channels into which a sweep log's bins are merged.
    pub channel_width: Option<f64>,
}

impl FileOptions {
    /// Refuses an option that would be ignored.
    pub(crate) fn check(&self, kind: Kind) -> Result<(), Cause> {
        let option = match (&self.band, self.channel_width) {
            (None, None) => return Ok(()),
            (Some(_), _) => "a band",
            (None, Some(_)) => "a channel width",
        };
        if kind == Kind::Sweep { Ok(()) } else { Err(Cause::Inapplicable { option, kind }) }
    }
}
