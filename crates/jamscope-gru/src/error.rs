//! Why training fails.

use jamscope::{OutOfRange, data, kernel};

/// Why training fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Model(#[from] jamscope::Error),
    #[error(transparent)]
    Data(#[from] data::Error),
    #[error(transparent)]
    Parameter(#[from] OutOfRange),
    #[error(transparent)]
    Network(#[from] kernel::Error),
    #[error(transparent)]
    Candle(#[from] candle_core::Error),
    #[error("the loss stopped being finite at batch {batch}; lower the learning rate")]
    Diverged { batch: usize },
    #[error("this build has no CUDA support; build with `--features cuda`")]
    BuiltWithoutCuda,
    #[error("there is no usable CUDA GPU: {0}")]
    NoGpu(String),
    #[error("no slot is labelled with its policy")]
    Unlabelled,
    #[error("the paper's encoding takes one band, and the traces have {0} and {1} channels")]
    MixedBands(usize, usize),
    #[error("the {encoding} encoding cannot be trained on {input}")]
    Unsuitable { encoding: data::Encoding, input: &'static str },
    #[error("training was cancelled after batch {batch}")]
    Cancelled { batch: usize },
}
