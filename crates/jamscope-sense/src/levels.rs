//! What a sensor has learned.

/// The levels that a recording is decided by, in its own dB.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// The most common power of a quiet channel.
    pub floor: f32,
    /// The power above which a channel is jammed.
    pub threshold: f32,
    /// Whether a wide, steady carrier below the threshold has been counted as jamming too.
    pub faint_carrier: bool,
    /// The highest floor that a slot has been decided by.
    pub highest_floor: f32,
}
