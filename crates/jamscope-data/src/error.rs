//! Why slots cannot be encoded.

/// Why slots cannot be encoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Channel(#[from] jamscope_core::Error),
    #[error("there are no slots")]
    Empty,
    #[error("slot {0} has an unobserved cell, which the paper's 0-or-1 form cannot hold")]
    Unobserved(u64),
    #[error("slot {0} has no policy")]
    Unlabelled(u64),
    #[error("the trace needs one label for each slot, and a class for each label")]
    Mislabelled,
    #[error("there are more than 255 policies")]
    TooManyClasses,
    #[error("{slots} slots do not fill a window of {window}")]
    TooShort { slots: usize, window: usize },
    #[error("there is no encoding {0:?}; this release has `paper` and `relational`")]
    UnknownEncoding(String),
    #[error("this release does not have version {version} of the {name} encoding")]
    UnknownVersion { name: &'static str, version: u32 },
}
