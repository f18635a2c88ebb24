//! Turns slots into a network's inputs, and whole traces into batches to train on.
//!
//! ```
//! use jamscope_core::Slot;
//! use jamscope_data::{Encoder, Encoding};
//!
//! let mut slot = Slot::quiet(3);
//! slot.users.insert(0);
//! slot.set_sensed(2, Some(true));
//!
//! // The paper's encoding is three bits for the users, and then three for the jammer.
//! let mut encoder = Encoder::new(Encoding::Paper, 3)?;
//! assert_eq!(encoder.encode(&slot)?, [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
//! # Ok::<(), jamscope_data::Error>(())
//! ```
//!
//! The `datasets` feature, which is on by default, adds the arrays and the batches.

#[cfg(feature = "datasets")]
mod arrays;
#[cfg(feature = "datasets")]
mod batches;
pub mod encoding;
mod error;
mod trace;

#[cfg(feature = "datasets")]
pub use batches::{Batch, Examples, Sequences, Windows};
pub use encoding::{Encoder, Encoding};
pub use error::Error;
pub use trace::Trace;
