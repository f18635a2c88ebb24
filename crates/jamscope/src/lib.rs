//! Names a jammer's policy, slot by slot, from the channels that are used and jammed, and picks
//! channels that evade it.
//!
//! This goes from an array of powers to verdicts and advice:
//!
//! ```
//! use jamscope::defence::{Advisor, Request};
//! use jamscope::sense::{Sensor, Settings};
//! use jamscope::{Model, Seed};
//!
//! let powers = [[-91.0, -55.0, -52.0, -90.0, -58.0, -92.0]; 50]; // dB: 50 slots of 6 channels
//! let mut sensor = Sensor::new(6, Settings::default())?;
//! let mut advisor = Advisor::new(Model::builtin(), Request::new(6, 3), Seed::new(7))?;
//! for slot in &powers {
//!     for row in sensor.push(slot)? {
//!         let verdict = advisor.observe(&row.slot)?;
//!         println!("slot {}: {} ({:.2})", row.index, verdict.policy(), verdict.confidence());
//!     }
//! }
//! let advice = advisor.advice();
//! assert_eq!(advice.policy, "combat");
//! assert!(advice.channels.iter().eq([0, 3, 5]) && advice.avoid.iter().eq([1, 2, 4]));
//! # Ok::<(), jamscope::Error>(())
//! ```
//!
//! Each stage takes one slot at a time, and does no input or output of its own.
//!
//! | to | use |
//! |---|---|
//! | tell jammers from an ordinary band, and get an event for each | [`Monitor`] |
//! | decide from powers which channels are jammed | [`sense::Sensor`] |
//! | read a file, or a [`FrameSource`] of your own | [`data::Reader`] |
//! | get a verdict for each slot | [`Recognizer`], or [`LinkRecognizer`] for many links |
//! | turn verdicts into episodes with evidence | [`Episodes`] |
//! | learn what a recording could not show | [`Notes`] |
//! | choose channels | [`defence::Defender`], [`defence::Advisor`] |
//! | load, save or export a network | [`Model`] |
//!
//! Training is in `jamscope-gru`; nothing here needs it.
//!
//! # Features
//!
//! All are on by default. Without any, the crate still senses, recognises, defends and simulates.
//!
//! | feature | adds |
//! |---|---|
//! | `files` | the `io` module, `Reader::open` and `new`, `Model::load` and `save`, `Params::from_toml` |
//! | `onnx` | `Model::to_onnx` |
//! | `parallel` | rayon's threads, for long batches |
//! | `datasets` | traces as `ndarray` arrays, and batches to train on |

pub mod defence;
mod episodes;
mod error;
mod evidence;
mod footprint;
mod model;
#[cfg(feature = "files")]
mod model_disk;
mod model_format;
pub mod monitor;
mod note;
mod notes;
#[cfg(feature = "onnx")]
mod onnx;
mod policies;
mod reader;
mod recognizer;
mod stamp;
mod verdict;
mod visibility;

pub mod data {
    //! Recordings as rows, and rows as a network's inputs.

    pub use jamscope_core::Row;
    pub use jamscope_data::*;

    pub use crate::reader::{Header, Reader};
    #[cfg(feature = "files")]
    pub use crate::reader::{Moment, Options};
}

pub use episodes::{Episode, Episodes};
pub use error::Error;
pub use evidence::Evidence;
pub use jamscope_core::{
    ChannelPlan, ChannelSet, Content, Error as ChannelError, Frame, FrameSource, Hertz, OutOfRange,
    Place, Readings, Schedule, Seed, Slot, SourceError, Transmission, class,
};
#[cfg(feature = "files")]
pub use jamscope_io as io;
pub use jamscope_kernel as kernel;
pub use jamscope_sense as sense;
pub use jamscope_sim as sim;
pub use model::{Memory, Model};
pub use monitor::Monitor;
pub use note::Note;
pub use notes::Notes;
pub use recognizer::{LinkRecognizer, Recognizer};
pub use stamp::Stamp;
pub use verdict::Verdict;
