//! Any of the patterns.

use jamscope_core::{ChannelSet, class};

use super::hold::Hold;
use super::line::Line;
use super::reaction::Reaction;
use super::scatter::Scatter;
use super::train::Train;
use crate::Evidence;
use crate::monitor::history::History;

/// How a jammer's cells are told from the rest.
#[derive(Debug, Clone)]
pub(in crate::monitor) enum Pattern {
    Hold(Hold),
    Line(Line),
    Train(Train),
    Reaction(Reaction),
    Scatter(Scatter),
}

impl Pattern {
    pub(in crate::monitor) const TURNS: u8 = 3;

    /// Adds its cells in the newest slot to `own`, and returns how much likelier that slot is with
    /// the jammer on than off, in nats.
    pub(in crate::monitor) fn follow(&mut self, history: &History, own: &mut ChannelSet) -> f32 {
        match self {
            Self::Hold(hold) => hold.follow(history, own),
            Self::Line(line) => line.follow(history, own),
            Self::Train(train) => train.explain(history.now(), own),
            Self::Reaction(reaction) => reaction.explain(history, 0, true, own),
            Self::Scatter(scatter) => scatter.explain(history.now(), own),
        }
    }

    /// Whether it foretells its cells. A scatter only takes what is left, so its cells stay open to
    /// the searches, which may yet find their order.
    pub(in crate::monitor) fn explains(&self) -> bool {
        !matches!(self, Self::Scatter(_))
    }

    /// When it takes its cells in a slot, out of [`Self::TURNS`]. A hold comes after those that pass
    /// over its channels, so that they do not keep it alive.
    pub(in crate::monitor) fn turn(&self) -> u8 {
        match self {
            Self::Line(_) | Self::Train(_) | Self::Reaction(_) => 0,
            Self::Hold(_) => 1,
            Self::Scatter(_) => 2,
        }
    }

    /// The slots after which it repeats, if that is how it was found.
    pub(in crate::monitor) fn period(&self) -> Option<usize> {
        if let Self::Train(train) = self { Some(train.period()) } else { None }
    }

    /// Evidence for a sweep, if the pattern has better than the policy's tracker.
    pub(in crate::monitor) fn sweep(&self) -> Option<Evidence> {
        if let Self::Line(line) = self { line.strides() } else { None }
    }

    /// Whether a jammer with this policy would make the pattern.
    pub(in crate::monitor) fn fits(&self, policy: &str) -> bool {
        match self {
            Self::Hold(_) => policy == class::COMBAT,
            Self::Line(_) => policy == class::SWEEPING,
            // On a narrow band, a sweep soon repeats itself.
            Self::Train(_) => [class::COMBAT, class::SWEEPING].contains(&policy),
            Self::Reaction(Reaction { delay: 0 }) => policy == class::FAST_REACTIVE,
            Self::Reaction(_) => policy == class::DELAYED_REACTIVE,
            Self::Scatter(_) => policy == class::RANDOM,
        }
    }

    /// Whether the recogniser is to be believed when it gives the pattern's cells this policy. A hop
    /// list that happens to have two like steps looks a little like a sweep, so a sweep that no line
    /// was found in takes near certainty.
    pub(in crate::monitor) fn may_be(&self, policy: &str, confidence: f32) -> bool {
        policy != class::SWEEPING
            || matches!(self, Self::Line(_) | Self::Hold(_))
            || confidence > 0.9
    }

    /// Whether the two may be one jammer's, the second found after the first lost it.
    pub(in crate::monitor) fn may_continue_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Line(line), Self::Line(other)) => line.is_as_fast_as(other),
            _ => true,
        }
    }

    /// Whether another pattern, which began so many slots `apart` from this one, is only more of it:
    /// a skirt, or cells that traffic kept from being confirmed as soon.
    pub(in crate::monitor) fn is_extended_by(&self, other: &Self, apart: u64) -> bool {
        match (self, other) {
            (Self::Hold(hold), Self::Hold(other)) => apart <= 6 || hold.touches(other),
            (Self::Hold(hold), _) => hold.is_barrage(),
            (Self::Train(train), Self::Train(other)) => {
                let [short, long] =
                    [usize::min, usize::max].map(|pick| pick(train.period(), other.period()));
                long.is_multiple_of(short) && apart <= 4 * long as u64
            }
            (Self::Scatter(_), Self::Train(train)) => apart <= 2 * train.period() as u64,
            // Two jammers that have no order cannot be told apart.
            (Self::Scatter(_), Self::Scatter(_)) => true,
            _ => false,
        }
    }

    /// Goes on as another pattern of the same jammer.
    pub(in crate::monitor) fn continue_as(&mut self, other: Self) {
        match (self, other) {
            (Self::Hold(hold), Self::Hold(other)) => hold.merge(&other),
            (Self::Train(train), Self::Train(other)) => train.merge(other),
            (Self::Hold(hold), _) if hold.is_barrage() => {}
            // The train may have only some of its places.
            (Self::Scatter(_), Self::Train(_)) => {}
            (this, other) => *this = other,
        }
    }
}
