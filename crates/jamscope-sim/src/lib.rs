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
//! A [`Receiver`] turns the slots into powers, among the ordinary traffic of a [`Band`].

pub mod band;
mod error;
mod jammer;
mod likelihood;
mod params;
pub mod policy;
mod scenario;
mod sensing;
mod simulator;
mod switching;
mod users;

pub use band::{Band, Receiver};
pub use error::Error;
pub use jamscope_core::{Activity, ChannelSet, MAX_CHANNELS, Rng, Seed, Slot};
pub use likelihood::{Likelihood, Memoryless, Observation};
pub use params::{Params, Pattern, PolicyParams};
pub use policy::Policy;
pub use scenario::Scenario;
pub use sensing::{Blind, Sensing};
pub use simulator::{Simulator, Step};
pub use switching::Switching;
pub use users::{Hopping, Network, Traffic, Users};
