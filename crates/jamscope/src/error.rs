//! Why a model cannot be made, loaded or used.

use std::path::PathBuf;

/// Why a model cannot be made, loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Data(#[from] crate::data::Error),
    #[error(transparent)]
    Scenario(#[from] crate::sim::Error),
    #[error(transparent)]
    Network(#[from] crate::kernel::Error),
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Self> },
    #[error("not a model file, or one that was cut short: {0}")]
    NotSafetensors(safetensors::SafeTensorError),
    #[error("a safetensors file, but not a jamscope model")]
    Foreign,
    #[error("the model is malformed: {0}")]
    Malformed(String),
    #[error("the model has {what} version {found}, and this release reads version {known}")]
    Version { what: &'static str, found: u32, known: u32 },
    #[error("the model is for {model} channels, and the input has {input}")]
    Channels { model: usize, input: usize },
    #[error("a model with the paper's encoding needs the users' channels, and the input has none")]
    NoUsers,
    #[error(
        "{users} users and {decoys} decoys do not fit on the {allowed} channels that are allowed"
    )]
    Crowded { users: usize, decoys: usize, allowed: usize },
    #[error(
        "a map of at least {minimum} channels cannot be made from the {allowed} that are allowed"
    )]
    MapTooSmall { minimum: usize, allowed: usize },
}
