//! How slots become a network's inputs.

#![expect(
    clippy::inline_always,
    reason = "a helper takes on its caller's instruction set only if inlined"
)]

mod catalogue;
mod correlation;
mod encoder;
mod feature;
mod per_channel;
mod relational;

pub use catalogue::Encoding;
pub use encoder::{Encoded, Encoder};
pub use feature::Feature;
pub use relational::Relational;
