//! A pattern that is being followed, and the evidence that it has stopped.

use jamscope_core::ChannelSet;

use super::finding::MISS;
use super::pattern::Pattern;
use crate::monitor::history::History;

/// From this doubt on, in nats, a pattern is taken to be off: three misses.
const OFF: f32 = -2.9 * MISS;
/// Doubt stops growing here, so that a pattern which comes back is soon taken up again.
const MOST_DOUBT: f32 = 2.0 * OFF;

#[derive(Debug, Clone)]
pub(in crate::monitor) struct Followed {
    pub pattern: Pattern,
    doubt: f32,
}

impl Followed {
    pub(in crate::monitor) fn new(pattern: Pattern) -> Self {
        Self { pattern, doubt: 0.0 }
    }

    /// Sets `own` to its cells in the newest slot; to none, if it is off.
    pub(in crate::monitor) fn follow(&mut self, history: &History, own: &mut ChannelSet) {
        own.clear();
        self.doubt = (self.doubt - self.pattern.follow(history, own)).clamp(0.0, MOST_DOUBT);
        if !self.is_on() {
            own.clear();
        }
    }

    pub(in crate::monitor) fn is_on(&self) -> bool {
        self.doubt < OFF
    }

    /// Whether the slots since it was last in doubt have made up for that.
    pub(in crate::monitor) fn is_certain(&self) -> bool {
        self.doubt == 0.0
    }

    pub(in crate::monitor) fn continue_as(&mut self, pattern: Pattern) {
        self.pattern.continue_as(pattern);
        self.doubt = 0.0;
    }
}
