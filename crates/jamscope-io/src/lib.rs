//! Streaming readers for recordings of a band, and writers for traces and sweep logs.
//!
//! ```
//! use jamscope_core::{FrameSource, Readings};
//! use jamscope_io::{FileOptions, FileSource};
//!
//! let csv = "time,11,12\n10:00:00,-91,-55\n10:00:01,-90,\n";
//! let mut source = FileSource::new(csv.as_bytes(), &FileOptions::default())?;
//! assert_eq!(source.plan().labels(), ["11", "12"]);
//!
//! let frame = source.next_frame()?.unwrap();
//! assert_eq!(frame.time, "10:00:00");
//! assert!(matches!(frame.readings, Readings::Powers { db: [-91.0, -55.0], .. }));
//! # Ok::<(), jamscope_core::SourceError>(())
//! ```
//!
//! The readers only parse, and decide nothing about signals. `jamscope::data::Reader` joins a
//! [`FileSource`] to the sensor that does.

mod bit_columns;
mod bit_table;
mod classes;
mod clock;
mod error;
mod kind;
mod limited;
pub mod npy;
mod npy_matrix;
mod options;
mod pooling;
mod power_table;
mod record;
mod schedule;
mod source;
mod spreadsheet;
mod stamp;
mod sweep_log;
mod sweep_plan;
mod sweep_writer;
mod table;
mod table_plan;
mod timing;
mod whole_file;
mod writer;

pub use clock::seconds_of;
pub use error::{Cause, Error};
pub use kind::Kind;
pub use options::FileOptions;
pub use schedule::read_schedule;
pub use source::FileSource;
pub use spreadsheet::escape_formula;
pub use sweep_writer::SweepWriter;
pub use whole_file::{write_bytes, write_whole};
pub use writer::{Format, Writer};
