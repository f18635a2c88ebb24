//! Drawing results as SVG and PNG.

mod chart;
mod confusion;
mod detection;
mod picture;
mod study;
mod waterfall;

pub use chart::{Chart, Line, Stroke};
pub use picture::Picture;
pub use waterfall::Waterfall;
