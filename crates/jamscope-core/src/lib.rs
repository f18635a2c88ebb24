//! The vocabulary that jamscope's crates share.
//!
//! ```
//! use jamscope_core::{ChannelPlan, Slot};
//!
//! let plan = ChannelPlan::new(11..=26)?; // the channels of IEEE 802.15.4
//! let mut slot = Slot::quiet(plan.channels());
//! slot.users.insert(0); // the network sent on channel 11
//! slot.set_sensed(4, Some(true)); // channel 15 was jammed
//! slot.set_sensed(5, None); // channel 16 was not observed
//!
//! let jammed: Vec<_> = slot.jammed.iter().map(|channel| &plan.labels()[channel]).collect();
//! assert_eq!(jammed, ["15"]);
//! # Ok::<(), jamscope_core::Error>(())
//! ```
//!
//! A [`FrameSource`] gives one [`Frame`] for each time slot, as it was recorded. Sensing turns a
//! frame into a [`Row`], whose [`Slot`] is what the recogniser and the defender take.

mod activity;
mod channels;
pub mod class;
mod error;
mod frame;
mod hertz;
mod place;
mod plan;
mod row;
mod schedule;
mod seed;
mod slot;
mod source;

pub use activity::Activity;
pub use channels::{ChannelSet, MAX_CHANNELS};
pub use error::{Error, OutOfRange};
pub use frame::{Frame, Readings};
pub use hertz::Hertz;
pub use place::Place;
pub use plan::ChannelPlan;
pub use row::Row;
pub use schedule::{Schedule, Transmission};
pub use seed::{Rng, Seed};
pub use slot::Slot;
pub use source::{Content, FrameSource, SourceError};
