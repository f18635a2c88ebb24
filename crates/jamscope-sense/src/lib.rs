//! Decides from measured power which channels are jammed, one slot at a time.
//!
//! ```
//! use jamscope_sense::{Sensor, Settings};
//!
//! let mut sensor = Sensor::new(4, Settings::default())?;
//! let mut jammed = Vec::new();
//! for _ in 0..20 {
//!     // The first slots are held back until the noise floor is known, and then come together.
//!     for row in sensor.push(&[-91.0, -55.0, -90.0, -92.0])? {
//!         jammed.extend(row.slot.jammed.iter());
//!     }
//! }
//! assert_eq!(jammed, [1; 20]);
//! # Ok::<(), jamscope_sense::Error>(())
//! ```
//!
//! The [`Sensor`] learns the noise floor and a threshold from the powers alone. It reads no files.

mod detector;
mod error;
mod faint_carrier;
mod histogram;
mod leakage;
mod levels;
mod own_traffic;
mod sensor;
mod settings;
pub mod usual;

pub use error::{Error, Mismatch};
pub use levels::Levels;
pub use sensor::Sensor;
pub use settings::Settings;
