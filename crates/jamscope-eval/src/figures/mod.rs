//! Drawing results as SVG and PNG, and reports as HTML.

mod canvas;
mod chart;
mod confusion;
mod detection;
mod findings;
mod picture;
mod report;
mod study;
mod waterfall;
pub mod wording;

pub use chart::{Chart, Line, Stroke};
pub use findings::{Findings, Total};
pub use picture::Picture;
pub use report::{Report, Setting};
pub use waterfall::Waterfall;
