//! How often the users' channels are jammed, at each delay after their use.

use jamscope_core::{Activity, ChannelSet, Slot};

use super::Horizon;
use crate::Evidence;

/// A memory of about five slots: a reaction shows in every one, so few are needed.
const RETENTION: f64 = 0.8;
/// Misses that each delay starts with, so that its first lucky hit does not decide.
const PRIOR_MISSES: f64 = 2.0;
/// How many times better a longer delay must fit. Users who hop in a cycle make several delays fit.
const MARGIN: f64 = 1.3;
/// It must also lead by this share, or one false alarm would beat a delay that has no hit yet.
const LEAST_LEAD: f64 = 0.05;

/// Counts, for each delay, the channels that were used that long ago and are jammed now.
#[derive(Debug, Clone)]
pub(super) struct Reactions {
    horizon: Horizon,
    users: Activity,
    hits: [f64; Activity::MAX_DELAY + 1],
    /// The channels that were used and are observed now, jammed or not.
    observed: [f64; Activity::MAX_DELAY + 1],
}

impl Reactions {
    pub(super) fn new(channels: usize, horizon: Horizon) -> Self {
        Self { horizon, users: Activity::new(channels), hits: [0.0; _], observed: [0.0; _] }
    }

    /// Remembers a slot's users, and learns nothing from what was jammed in it.
    pub(super) fn pass(&mut self, slot: &Slot) {
        self.users.push(&slot.users);
    }

    pub(super) fn learn(&mut self, slot: &Slot) {
        self.pass(slot);
        self.horizon.age(&mut self.hits, RETENTION);
        self.horizon.age(&mut self.observed, RETENTION);
        for delay in 0..=Activity::MAX_DELAY {
            for channel in self.users.ago(delay).iter() {
                self.hits[delay] += f64::from(slot.jammed.contains(channel));
                self.observed[delay] += f64::from(slot.observed.contains(channel));
            }
        }
    }

    /// The delay of one slot or more that fits best. Without evidence it is the paper's, which is 1.
    pub(super) fn best_delay(&self) -> usize {
        let fit = |delay: usize| self.hits[delay] / (self.observed[delay] + PRIOR_MISSES);
        let better =
            |best, delay| if fit(delay) > MARGIN * fit(best) + LEAST_LEAD { delay } else { best };
        (2..=Activity::MAX_DELAY).fold(1, better)
    }

    /// The channels that a reaction with this delay, of one slot or more, will jam next.
    pub(super) fn next_targets(&self, delay: usize) -> &ChannelSet {
        self.users.ago(delay - 1)
    }

    pub(super) fn evidence(&self, delay: usize) -> Evidence {
        Evidence::Reaction {
            delay,
            share: (self.hits[delay] / self.observed[delay].max(1.0)) as f32,
        }
    }
}
