//! What is usual on a band, and which cells depart from it.
//!
//! A [`Background`] learns each channel's floor, spread and traffic as a recording goes. It marks the
//! [`Cells`] that stand above their floor, and says how often each has been that high before. Whether
//! they add up to a jammer is for its caller to decide, who then keeps them from being learned.

mod background;
mod cells;
mod channel;
mod gain;
mod level_counts;
mod occupants;
mod statistics;

pub use background::Background;
pub use cells::{Cell, Cells};
pub use gain::BandShift;
pub use occupants::Occupant;
