//! A pattern that has just been found, traced back to where it began.

use jamscope_core::ChannelSet;

use crate::monitor::history::History;

/// The log-likelihood ratio of a cell that a pattern expects and that is not there. A jammer is
/// taken to be missed in one slot in twelve, as it is at 15 dB in unaveraged noise.
pub(super) const MISS: f32 = -2.5;
/// Tracing back stops once the sum has fallen this far below its best: four misses.
const GIVE_UP: f32 = -4.0 * MISS;

/// A pattern that has just been found.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Finding<P> {
    pub pattern: P,
    /// Its cells in each slot, from now back to its first.
    pub past: Vec<ChannelSet>,
}

impl<P> Finding<P> {
    /// Goes back for as long as the pattern explains the slots better than ordinary traffic does.
    /// `explain` is given an age, adds the pattern's cells then, and returns its log-likelihood ratio.
    pub(super) fn trace_back(
        pattern: P,
        history: &History,
        mut explain: impl FnMut(&P, usize, &mut ChannelSet) -> f32,
    ) -> Self {
        let mut past = Vec::new();
        let mut sum = 0.0;
        let mut best = 0.0;
        let mut len = 1;
        for (age, moment) in history.iter().enumerate() {
            let mut own = ChannelSet::empty(moment.channels());
            sum += explain(&pattern, age, &mut own);
            past.push(own);
            if sum > best {
                best = sum;
                len = past.len();
            } else if sum < best - GIVE_UP {
                break;
            }
        }
        past.truncate(len);
        Self { pattern, past }
    }

    pub(super) fn map<Q>(self, wrap: impl FnOnce(P) -> Q) -> Finding<Q> {
        Finding { pattern: wrap(self.pattern), past: self.past }
    }

    /// Whether most of its cells are already explained, as when two searches find one pattern.
    pub(in crate::monitor) fn is_explained(&self, history: &History) -> bool {
        let slots = || self.past.iter().zip(history.iter());
        let explained: usize = slots().map(|(own, moment)| own.overlap(&moment.explained)).sum();
        2 * explained >= slots().map(|(own, _)| own.len()).sum()
    }

    /// The share of its slots in which it was on.
    pub(super) fn duty(&self) -> f32 {
        self.past.iter().filter(|own| !own.is_empty()).count() as f32 / self.past.len() as f32
    }
}
