//! An ordinary band and the receiver that watches it, at the level of power.
//!
//! ```
//! use jamscope_sim::band::{Band, Preset, Receiver};
//! use jamscope_sim::{ChannelSet, Seed};
//!
//! let band = Band { jammer_db: 40.0, ..Preset::Srd868.band(64) };
//! let mut receiver = Receiver::new(&band, 64, Seed::new(7))?;
//! let jammed = ChannelSet::of(64, 20..24);
//! let db = receiver.measure(&jammed, &ChannelSet::empty(64));
//! assert!(f64::from(db[21]) > band.floor.level_db + 30.0);
//! # Ok::<(), jamscope_sim::Error>(())
//! ```
//!
//! A signal's level is its own power in one channel, in dB above the noise in that channel.
//! Channels are counted from 0, and times are in slots.

mod air;
mod carrier;
mod faults;
mod floor;
mod gain;
mod hopper;
mod levels;
mod occupant;
mod packets;
mod params;
mod preset;
mod random;
mod receiver;
mod sensor;
mod spells;
mod wander;

pub use carrier::Carrier;
pub use faults::Faults;
pub use floor::Floor;
pub use gain::Gain;
pub use hopper::Hopper;
pub use levels::Levels;
pub use occupant::Occupant;
pub use packets::{Packets, View};
pub use params::Band;
pub use preset::Preset;
pub use receiver::Receiver;
pub use sensor::Sensor;
pub use spells::Spells;
