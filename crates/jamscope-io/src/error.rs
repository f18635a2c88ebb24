//! Errors that name the file, the line and the cause.

use std::io;
use std::path::Path;

use jamscope_core::Place;

use crate::Kind;

/// A failure to read or write a file.
#[derive(Debug, thiserror::Error)]
#[error("{place}{cause}")]
pub struct Error {
    /// The file and the line, as far as they are known.
    pub place: Place,
    /// What went wrong.
    pub cause: Box<Cause>,
}

impl Error {
    /// Names the file, unless the error already has one.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.place.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { place: Place::default(), cause: Box::new(cause) }
    }
}

impl From<jamscope_core::Error> for Error {
    fn from(error: jamscope_core::Error) -> Self {
        Cause::from(error).into()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Cause::Io(error).into()
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => io::Error::other(format!("{other:?}")).into(),
        }
    }
}

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("there are no slots")]
    Empty,
    #[error("this is not {expected}")]
    Unrecognised { expected: &'static str },
    #[error("{0}")]
    Header(String),
    #[error(transparent)]
    Channels(#[from] jamscope_core::Error),
    #[error("the row has {found} cells, where the first has {expected}")]
    Ragged { found: usize, expected: usize },
    #[error("{column} is {text:?}, which is not {expected}")]
    Cell { column: String, text: String, expected: &'static str },
    #[error("the slots are out of order; sort the rows from first to last")]
    Disordered,
    #[error("the .npy array {0}")]
    Npy(String),
    #[error("the frequency plan changes here, to {0}; split the file at this line")]
    PlanChanged(String),
    #[error("{0}")]
    Band(String),
    #[error("the schedule does not line up with the recording: the recording has no channel {0}")]
    UnknownChannel(f64),
    #[error("{option} does not apply to {kind}")]
    Inapplicable { option: &'static str, kind: Kind },
    #[error(
        "{option} does not apply to a power table unless its labels are evenly spaced \
         frequencies, in MHz or Hz"
    )]
    NoFrequencies { option: &'static str },
    #[error("slot {0} has an unobserved cell, which the paper's 0-or-1 form cannot hold")]
    Unobserved(u64),
    #[error("slot {0} has no policy")]
    Unlabelled(u64),
    #[error("there are more than 255 policies")]
    TooManyClasses,
    #[error("{written} slots were written, where {declared} were declared")]
    Length { written: u64, declared: u64 },
}

impl Cause {
    pub(crate) fn at(self, line: u64) -> Error {
        Error { place: Place { path: None, line: Some(line) }, cause: Box::new(self) }
    }

    pub(crate) fn cell(column: impl Into<String>, text: &[u8], expected: &'static str) -> Self {
        let text = String::from_utf8_lossy(text).chars().take(40).collect();
        Self::Cell { column: column.into(), text, expected }
    }
}
