//! A slot-by-slot simulator of hopping users, a jammer that switches policy, and imperfect sensing.
//!
//! ```
//! use jamscope_sim::{Params, Scenario, Seed, Simulator};
//!
//! let scenario = Scenario::new(Params { users: 2, switch_every: 45, ..Params::default() })?;
//! let mut simulator = Simulator::new(&scenario, Seed::new(7));
//! for _ in 0..100 {
//!     let step = simulator.step();
//!     assert_eq!(step.slot.users.len(), 2);
//!     println!("{} jams {:?}", scenario.classes()[step.class], step.slot.jammed);
//! }
//! # Ok::<(), jamscope_sim::Error>(())
//! ```
//!
//! A new jammer is one implementation of [`Policy`]; a new way to pick channels, one of [`Users`].

mod activity;
mod channels;
mod error;
mod jammer;
mod likelihood;
mod params;
pub mod policy;
mod scenario;
mod seed;
mod sensing;
mod simulator;
mod slot;
mod users;

pub use activity::Activity;
pub use channels::{ChannelSet, MAX_CHANNELS};
pub use error::Error;
pub use jammer::Switching;
pub use likelihood::{Evidence, Likelihood, Memoryless};
pub use params::{Params, Pattern, PolicyParams};
pub use policy::Policy;
pub use scenario::Scenario;
pub use seed::{Rng, Seed};
pub use sensing::{Blind, Sensing};
pub use simulator::{Simulator, Step};
pub use slot::Slot;
pub use users::{Hopping, Network, Traffic, Users};
