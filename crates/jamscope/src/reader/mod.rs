//! From a source of frames to rows.

#[cfg(feature = "files")]
mod files;
mod frames;
mod header;
#[cfg(feature = "files")]
mod moment;
mod rows;
#[cfg(feature = "files")]
mod selection;

#[cfg(feature = "files")]
pub use files::Options;
pub use header::Header;
#[cfg(feature = "files")]
pub use moment::Moment;
pub use rows::Reader;
