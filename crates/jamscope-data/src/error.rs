//! Errors that name the file, the line and the cause.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A failure to read, write or encode a trace.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file, if it has a name.
    pub path: Option<PathBuf>,
    /// The line of a text file, from 1.
    pub line: Option<u64>,
    /// What went wrong.
    pub cause: Box<Cause>,
}

impl Error {
    /// Names the file, unless the error already has one.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { path: None, line: None, cause: Box::new(cause) }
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
    #[error("a band must have from 1 to 1024 channels, not {0}")]
    Channels(usize),
    #[error("the row has {found} cells, where the first has {expected}")]
    Ragged { found: usize, expected: usize },
    #[error("{column} is {text:?}, which is not {expected}")]
    Cell { column: String, text: String, expected: &'static str },
    #[error("the slots are out of order; sort the rows from first to last")]
    Disordered,
    #[error(
        "every power is from 0 to 1, which does not look like dB; convert, or give a threshold"
    )]
    NotDecibels,
    #[error("the .npy array {0}")]
    Npy(String),
    #[error("the frequency plan changes here, to {0}; split the file at this line")]
    PlanChanged(String),
    #[error("{0}")]
    Band(String),
    #[error("the schedule does not line up with the recording: {0}")]
    Schedule(String),
    #[error("{option} does not apply to {kind}")]
    Inapplicable { option: &'static str, kind: crate::Kind },
    #[error("slot {0} has an unobserved cell, which the paper's 0-or-1 form cannot hold")]
    Unobserved(u64),
    #[error("slot {0} has no policy")]
    Unlabelled(u64),
    #[error("there are more than 255 policies")]
    TooManyClasses,
    #[error("{slots} slots do not fill a window of {window}")]
    TooShort { slots: usize, window: usize },
    #[error("{written} slots were written, where {declared} were declared")]
    Length { written: u64, declared: u64 },
}

impl Cause {
    pub(crate) fn at(self, line: u64) -> Error {
        Error { line: Some(line), ..self.into() }
    }

    pub(crate) fn cell(column: impl Into<String>, text: &[u8], expected: &'static str) -> Self {
        let text = String::from_utf8_lossy(text).chars().take(40).collect();
        Self::Cell { column: column.into(), text, expected }
    }
}
