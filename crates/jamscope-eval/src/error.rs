//! Why an experiment fails.

use std::path::PathBuf;

/// Why an experiment fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Model(#[from] jamscope::Error),
    #[error(transparent)]
    File(#[from] jamscope::io::Error),
    #[error(transparent)]
    Scenario(#[from] jamscope::sim::Error),
    #[error("training failed: {0}")]
    Training(Box<dyn std::error::Error + Send + Sync>),
    #[error("the Bayes recognisers do not cover {0}")]
    BeyondBayes(String),
    #[error("no slot is labelled with its policy")]
    Unlabelled,
    #[error("{}: the name of a plot must end in .png or .svg", .0.display())]
    PlotFormat(PathBuf),
    #[error("the plot could not be drawn: {0}")]
    Plot(String),
}
