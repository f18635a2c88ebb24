//! From verdicts to a choice of channels.
//!
//! ```
//! use jamscope::Model;
//! use jamscope::defence::{Defender, Request};
//! use jamscope::sim::{Seed, Slot};
//!
//! let mut defender = Defender::new(Model::builtin(), Request::new(12, 2), Seed::new(7))?;
//! let mut slot = Slot::quiet(12);
//! slot.jammed.extend(0..8); // a jammer that never moves
//! for _ in 0..20 {
//!     slot.users.clone_from(&defender.choose().channels);
//!     defender.observe(&slot)?;
//! }
//! assert_eq!(defender.choose().channels.overlap(&slot.jammed), 0);
//! # Ok::<(), jamscope::Error>(())
//! ```

mod combat;
mod defender;
mod delayed_reactive;
mod fast_reactive;
mod map;
mod planner;
mod sweeping;

use std::fmt::Debug;

pub use defender::Defender;
pub use map::ChannelMap;
pub use planner::{Choice, Planner, Request};

use crate::sim::Slot;

/// The answer to one policy. A class that has none, such as `random` or `idle`, is waited out.
pub trait Countermeasure: Debug + Send {
    /// The class that it answers.
    fn policy(&self) -> &str;

    /// Takes note of a slot, in which the jammer had this policy with probability `belief`.
    fn observe(&mut self, slot: &Slot, belief: f32);

    /// Each channel's probability of being jammed in the next slot, if the policy goes on.
    fn risk(&self) -> &[f32];

    /// What to do where the risks give no reason to move.
    fn stance(&self) -> Stance {
        Stance::Stay
    }

    /// Says what it does and why, to a person.
    fn reason(&self) -> String;
}

/// What to do where the risks give no reason to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// Stay, since hopping has a cost.
    Stay,
    /// Hop at random, or the policy could not be told from others.
    Roam,
    /// Roam, and send any decoys that the budget allows.
    Decoy,
}
