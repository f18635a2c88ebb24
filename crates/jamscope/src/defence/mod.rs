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

mod advice;
mod defender;
mod map;
mod planner;
mod ranking;
mod request;

pub use advice::{Advice, Advisor, MapEffect};
pub use defender::Defender;
pub use map::ChannelMap;
pub use planner::Planner;
pub use request::{Choice, Request};

pub use crate::policies::{Countermeasure, Stance};
