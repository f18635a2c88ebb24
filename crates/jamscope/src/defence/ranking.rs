//! Channels in order of a score.

/// A channel and its score. The lower, the better.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Scored {
    pub score: f32,
    pub channel: usize,
}
