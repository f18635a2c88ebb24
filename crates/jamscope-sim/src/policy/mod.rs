//! The jammer's policies, the other signals that a band may hold, and wrappers that vary them.

mod both;
mod bursts;
mod carrier;
mod chance;
mod combat;
mod delayed_reactive;
mod duty_cycle;
mod fast_reactive;
mod idle;
mod interface;
mod random;
mod sweeping;

pub use both::Both;
pub use bursts::Bursts;
pub use carrier::Carrier;
pub use chance::Chance;
pub use combat::{Combat, Hold};
pub use delayed_reactive::DelayedReactive;
pub use duty_cycle::{Duty, DutyCycle};
pub use fast_reactive::FastReactive;
pub use idle::Idle;
pub(crate) use interface::MAX_SLOTS;
pub use interface::Policy;
pub use jamscope_core::class::NAMES;
pub use random::Random;
pub use sweeping::{Edge, Sweep, Sweeping};
