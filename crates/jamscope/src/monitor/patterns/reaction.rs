//! Cells that follow the network's own transmissions, at once or after a delay.

use jamscope_core::{Activity, ChannelSet};

use super::finding::Finding;
use crate::monitor::history::History;

/// The share of transmissions that a reactive jammer is taken to hit.
const HITS: f32 = 0.75;
/// A network may lose this share of its packets with no jammer, as a loaded TSCH network does.
const ORDINARY_LOSS: f32 = 0.3;
/// A channel is never taken to be hot by chance less often than this.
const LEAST_CHANCE: f32 = 0.05;

/// A jammer that takes the channels which were in use so many slots before.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Reaction {
    pub delay: usize,
}

impl Reaction {
    /// `is_known` says whether cells that other patterns explain may be its own too.
    pub(super) fn explain(
        &self,
        history: &History,
        age: usize,
        is_known: bool,
        own: &mut ChannelSet,
    ) -> f32 {
        let now = &history[age];
        let Some(targets) = history.ago(age + self.delay).map(|then| &then.slot.users) else {
            return 0.0;
        };
        let before = history.ago(age + 1);
        let mut density = None;
        let mut sum = 0.0;
        for channel in targets.iter().filter(|&channel| now.slot.observed.contains(channel)) {
            let is_hit = now.slot.jammed.contains(channel);
            own.set(channel, is_hit);
            // A channel that stays jammed, or that a known jammer takes, tells nothing.
            let stays = is_hit && before.is_some_and(|before| before.slot.jammed.contains(channel));
            if stays || !is_known && now.explained.contains(channel) {
                continue;
            }
            let density = *density.get_or_insert_with(|| {
                let others = now.slot.jammed.len() - now.slot.jammed.overlap(targets);
                others.saturating_sub(now.explained.len()) as f32 / now.channels() as f32
            });
            let usual = match now.hot(channel) {
                _ if now.slot.users.contains(channel) => ORDINARY_LOSS,
                Some(cell) => cell.chance.max(LEAST_CHANCE),
                None => LEAST_CHANCE,
            };
            let chance = usual.max(density).min(HITS);
            sum += if is_hit { HITS / chance } else { (1.0 - HITS) / (1.0 - chance) }.ln();
        }
        sum
    }
}

#[derive(Debug, Clone)]
pub(super) struct ReactionSearch {
    scores: [f32; Activity::MAX_DELAY + 1],
    /// The slots since the network last transmitted.
    silent: usize,
    scratch: ChannelSet,
    threshold: f32,
}

impl ReactionSearch {
    pub(super) fn new(channels: usize, threshold: f32) -> Self {
        let scores = [0.0; _];
        // Each delay is a try, and each transmission more.
        let threshold = threshold + (4.0 * scores.len() as f32).ln();
        Self { scores, silent: usize::MAX, scratch: ChannelSet::empty(channels), threshold }
    }

    pub(super) fn push(&mut self, history: &History) -> Option<Finding<Reaction>> {
        let now = history.now();
        self.silent = if now.slot.users.is_empty() { self.silent.saturating_add(1) } else { 0 };
        for (delay, score) in self.scores.iter_mut().enumerate().skip(self.silent) {
            let is_hit = history
                .ago(delay)
                .is_some_and(|then| then.slot.users.iter().any(|c| now.slot.jammed.contains(c)));
            if is_hit || *score > 0.0 {
                *score = (*score
                    + Reaction { delay }.explain(history, 0, false, &mut self.scratch))
                .max(0.0);
            }
        }
        let delay = self.scores.iter().position(|&score| score >= self.threshold)?;
        self.scores.fill(0.0);
        let explain =
            |reaction: &Reaction, age, own: &mut _| reaction.explain(history, age, false, own);
        Some(Finding::trace_back(Reaction { delay }, history, explain))
    }
}
