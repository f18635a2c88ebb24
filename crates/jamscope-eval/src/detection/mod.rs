//! How often a detector raises a false alarm on ordinary bands, and how weak a jammer it finds.
//!
//! ```
//! use jamscope::{Model, sim::Seed};
//! use jamscope_eval::Attack;
//! use jamscope_eval::detection::Detector;
//!
//! let monitor = Detector::Monitor(Model::builtin());
//! let points = monitor.detect(&[Attack::Sweep], &[25.0], 4, Seed::new(7), || {})?;
//! assert!(points[0].found().mean > 0.5);
//! # Ok::<(), jamscope_eval::Error>(())
//! ```
//!
//! One seed gives every detector the same bands, noise, traffic and jammers.

mod alarm;
mod cfar;
mod detector;
mod excursions;
mod point;
mod site;
mod window;

pub use alarm::Alarm;
pub use cfar::Cfar;
pub use detector::Detector;
pub use point::{Point, Trial};
pub use site::{JAMMED, ORDINARY_SLOTS};
pub use window::Scale;
