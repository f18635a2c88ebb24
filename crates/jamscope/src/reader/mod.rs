//! From a source of frames to rows.

#[cfg(feature = "files")]
mod files;
mod header;
mod rows;

#[cfg(feature = "files")]
pub use files::Options;
pub use header::Header;
pub use rows::Reader;
