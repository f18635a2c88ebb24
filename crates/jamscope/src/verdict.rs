//! What the recogniser makes of a slot, and when it declines to say.

use crate::sim::policy::{DelayedReactive, FastReactive, Idle, Sweeping};
use crate::sim::{ChannelSet, Slot};

/// What the recogniser makes of one slot.
#[derive(Debug, Clone, Copy)]
pub struct Verdict<'a> {
    /// The model's classes.
    pub classes: &'a [String],
    /// A probability for each.
    pub probabilities: &'a [f32],
    /// The class with the highest probability.
    pub likeliest: usize,
    /// That class, unless it is no likelier than all the rest together, or the trace could not have
    /// told it from another.
    pub class: Option<usize>,
}

impl<'a> Verdict<'a> {
    /// The word for a verdict without a class.
    pub const UNKNOWN: &'static str = "unknown";

    /// The verdict for these probabilities, one for each class.
    pub fn new(classes: &'a [String], probabilities: &'a [f32]) -> Self {
        let higher = |best: usize, class: usize| {
            if probabilities[class] > probabilities[best] { class } else { best }
        };
        let likeliest = (1..classes.len()).fold(0, higher);
        Self {
            classes,
            probabilities,
            likeliest,
            class: (probabilities[likeliest] > 0.5).then_some(likeliest),
        }
    }

    pub(crate) fn within(self, sight: Sight) -> Self {
        Self { class: self.class.filter(|&class| sight.can_tell(&self.classes[class])), ..self }
    }

    /// The name of [`Self::class`], or [`Self::UNKNOWN`].
    pub fn policy(&self) -> &'a str {
        self.class.map_or(Self::UNKNOWN, |class| &self.classes[class])
    }

    /// The probability of the likeliest class.
    pub fn confidence(&self) -> f32 {
        self.probabilities[self.likeliest]
    }
}

/// What the trace has been able to show, as of one slot.
#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts, not states")]
pub(crate) struct Sight {
    observed: bool,
    /// Whether two earlier slots were observed: it takes two moves to show a course.
    has_past: bool,
    users_move: bool,
    users_watched: bool,
}

impl Sight {
    fn can_tell(self, class: &str) -> bool {
        self.observed
            && match class {
                // Users who stay put, or are not recorded, show no reaction.
                DelayedReactive::NAME => self.users_move,
                // Behind the network's own signal, a fast reactive jammer and none look alike.
                FastReactive::NAME => self.users_move && self.users_watched,
                Idle::NAME => self.users_watched,
                Sweeping::NAME => self.has_past,
                _ => true,
            }
    }
}

/// Follows a trace to keep its [`Sight`].
#[derive(Debug, Clone)]
pub(crate) struct Lookout {
    last_users: ChannelSet,
    /// The slots that were observed.
    seen: u8,
    /// Slots since the users' channels last changed.
    still: u32,
    /// Transmissions since one was last on an observed channel.
    unwatched: u32,
}

impl Lookout {
    /// For how long either may be missing before a verdict is withheld.
    const PATIENCE: u32 = 32;

    pub(crate) fn new(channels: usize) -> Self {
        Self {
            last_users: ChannelSet::empty(channels),
            seen: 0,
            still: Self::PATIENCE,
            unwatched: Self::PATIENCE - 1,
        }
    }

    pub(crate) fn see(&mut self, slot: &Slot) -> Sight {
        let (observed, has_past) = (!slot.observed.is_empty(), self.seen >= 2);
        if observed {
            let moved = self.seen > 0 && slot.users != self.last_users;
            self.still = if moved { 0 } else { self.still.saturating_add(1) };
            self.last_users.clone_from(&slot.users);
            self.seen = self.seen.saturating_add(1);
        }
        if observed && !slot.users.is_empty() {
            let watched = slot.users.overlap(&slot.observed) > 0;
            self.unwatched = if watched { 0 } else { self.unwatched.saturating_add(1) };
        }
        Sight {
            observed,
            has_past,
            users_move: self.still < Self::PATIENCE,
            users_watched: self.unwatched < Self::PATIENCE,
        }
    }
}
