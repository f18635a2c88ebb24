//! Why a model or a recording cannot be used.

use std::path::Path;

use jamscope_core::{OutOfRange, Place, SourceError};

/// Why a model or a recording cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    /// Another error, with the file or the line where it arose. [`Self::cause`] looks through it.
    #[error("{place}{cause}")]
    At { place: Place, cause: Box<Self> },
    #[cfg(feature = "files")]
    #[error(transparent)]
    File(Box<jamscope_io::Cause>),
    /// A [`FrameSource`](crate::FrameSource) of your own failed.
    #[error(transparent)]
    Source(SourceError),
    #[error(transparent)]
    Channel(#[from] jamscope_core::Error),
    #[error(transparent)]
    Parameter(#[from] OutOfRange),
    #[error(transparent)]
    Sensing(#[from] jamscope_sense::Error),
    #[error(transparent)]
    Data(jamscope_data::Error),
    #[error(transparent)]
    Scenario(#[from] jamscope_sim::Error),
    #[error(transparent)]
    Network(#[from] jamscope_kernel::Error),
    #[error("{setting} does not apply to {recording}")]
    Inapplicable { setting: &'static str, recording: &'static str },
    #[error("a frame holds another kind of readings than its source declared")]
    OtherContent,
    #[error("not a model file, or one that was cut short: {0}")]
    NotSafetensors(safetensors::SafeTensorError),
    #[error("a safetensors file, but not a jamscope model")]
    Foreign,
    #[error("the model is malformed: {0}")]
    Malformed(String),
    #[error("the model has format version {found}, and this release reads version {known}")]
    FormatVersion { found: u32, known: u32 },
    #[error("the model is for {model} channels, and the input has {input}")]
    ModelBand { model: usize, input: usize },
    #[error("a model with the paper's encoding needs the users' channels, and the input has none")]
    NoUsers,
    #[error("the profile cannot be read: {0}")]
    Profile(String),
    #[error("the baseline has {baseline}, and the input has {input}")]
    OtherBaseline { baseline: String, input: String },
    #[error("there are {slots} slots for {links} links")]
    LinkCount { slots: usize, links: usize },
    #[error("the countermeasure is for {policy:?}, but the classes are {}", classes.join(", "))]
    UnknownClass { policy: String, classes: Vec<String> },
    #[error(
        "{users} users and {decoys} decoys do not fit on the {allowed} channels that are allowed"
    )]
    Crowded { users: usize, decoys: usize, allowed: usize },
    #[error(
        "a map of at least {minimum} channels cannot be made from the {allowed} that are allowed"
    )]
    MapTooSmall { minimum: usize, allowed: usize },
}

impl Error {
    /// Names the file, unless the error already has one.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        self.at(Place { path: Some(path.to_owned()), line: None })
    }

    /// Adds the parts of a place that the error does not have yet.
    pub(crate) fn at(self, more: Place) -> Self {
        match self {
            Self::At { place, cause } => {
                let place =
                    Place { path: place.path.or(more.path), line: place.line.or(more.line) };
                Self::At { place, cause }
            }
            _ if more == Place::default() => self,
            _ => Self::At { place: more, cause: Box::new(self) },
        }
    }

    /// What went wrong, without the place.
    pub fn cause(&self) -> &Self {
        if let Self::At { cause, .. } = self { cause } else { self }
    }

    /// Where it went wrong, if that is known.
    pub fn place(&self) -> Option<&Place> {
        if let Self::At { place, .. } = self { Some(place) } else { None }
    }

    /// Keeps the type of a file's error, which its source could only pass on in a box.
    pub(crate) fn from_source(error: SourceError) -> Self {
        #[cfg(feature = "files")]
        let error = match error.downcast::<jamscope_io::Error>() {
            Ok(error) => return (*error).into(),
            Err(other) => other,
        };
        Self::Source(error)
    }
}

/// A bad slot is always [`Error::Channel`], whichever stage finds it.
impl From<jamscope_data::Error> for Error {
    fn from(error: jamscope_data::Error) -> Self {
        match error {
            jamscope_data::Error::Channel(error) => Self::Channel(error),
            other => Self::Data(other),
        }
    }
}

#[cfg(feature = "files")]
impl From<jamscope_io::Error> for Error {
    fn from(error: jamscope_io::Error) -> Self {
        Self::File(error.cause).at(error.place)
    }
}
