//! Traces of used and jammed channels: their files, their encodings, and batches to train on.
//!
//! ```
//! use jamscope_data::{Options, Reader};
//!
//! let csv = "slot,user_11,user_12,jammer_11,jammer_12\n0,1,0,0,1\n1,0,1,1,\n";
//! let mut reader = Reader::new(csv.as_bytes(), &Options::default())?;
//! assert_eq!(reader.header().labels, ["11", "12"]);
//!
//! let trace = reader.read_to_end()?;
//! assert_eq!(trace.slots[1].sensed(0), Some(true));
//! assert_eq!(trace.slots[1].sensed(1), None); // an empty cell is unobserved
//! # Ok::<(), jamscope_data::Error>(())
//! ```
//!
//! [`Reader`] streams every kind of file, and turns power into occupancy where it must.

mod batches;
mod classes;
pub mod encoding;
mod error;
pub mod npy;
mod power;
mod read;
mod trace;
mod write;

pub use batches::{Batch, Examples, Sequences, Windows};
pub use encoding::Encoding;
pub use error::{Cause, Error};
pub use power::{Hertz, Levels};
pub use read::{Header, Kind, Options, Reader, Row};
pub use trace::Trace;
pub use write::{Format, Writer, inert, write_bytes, write_whole};
