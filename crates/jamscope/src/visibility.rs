//! What a trace has been able to show. A verdict that would rest on anything else is withheld.

use jamscope_core::{ChannelSet, Slot};

/// For how many slots the users may stand still, or go unobserved, before that counts. It is a
/// guess at the longest that a hopping network lingers.
const PATIENCE: u32 = 32;

/// What a trace has been able to show as of one slot, or what a policy needs it to have shown.
#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts, not states")]
pub(crate) struct Visibility {
    /// Some channel was observed in this slot.
    pub slot_observed: bool,
    /// Two earlier slots were observed.
    pub has_past: bool,
    /// The users have lately been seen to change channels.
    pub users_move: bool,
    /// A channel has lately been observed while it was in use.
    pub users_observed: bool,
}

impl Visibility {
    /// The least that any verdict needs.
    pub(crate) const OBSERVED: Self =
        Self { slot_observed: true, has_past: false, users_move: false, users_observed: false };

    pub(crate) fn meets(self, needs: Self) -> bool {
        self.slot_observed >= needs.slot_observed
            && self.has_past >= needs.has_past
            && self.users_move >= needs.users_move
            && self.users_observed >= needs.users_observed
    }
}

/// Follows a trace, and gives the [`Visibility`] of each slot.
#[derive(Debug, Clone)]
pub(crate) struct VisibilityHistory {
    last_users: ChannelSet,
    observed_slots: u8,
    /// Slots since the users' channels last changed.
    still: u32,
    /// Transmissions since one was last on an observed channel.
    unobserved: u32,
}

impl VisibilityHistory {
    pub(crate) fn new(channels: usize) -> Self {
        Self {
            last_users: ChannelSet::empty(channels),
            observed_slots: 0,
            still: PATIENCE,
            unobserved: PATIENCE - 1,
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self::new(self.last_users.band());
    }

    pub(crate) fn push(&mut self, slot: &Slot) -> Visibility {
        let slot_observed = !slot.observed.is_empty();
        let has_past = self.observed_slots >= 2;
        if slot_observed {
            let moved = self.observed_slots > 0 && slot.users != self.last_users;
            self.still = if moved { 0 } else { self.still.saturating_add(1) };
            self.last_users.clone_from(&slot.users);
            self.observed_slots = self.observed_slots.saturating_add(1);
        }
        if slot_observed && !slot.users.is_empty() {
            let observed = slot.users.overlap(&slot.observed) > 0;
            self.unobserved = if observed { 0 } else { self.unobserved.saturating_add(1) };
        }
        Visibility {
            slot_observed,
            has_past,
            users_move: self.still < PATIENCE,
            users_observed: self.unobserved < PATIENCE,
        }
    }
}
