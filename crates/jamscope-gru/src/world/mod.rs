//! The mixture of simulated worlds that the built-in model learns from.
//!
//! Its breadth decides what carries over to real recordings. Each trace has one band, one kind of
//! users, one sensor and one variant of each policy, so that a model can also learn to adapt.

mod dice;
mod evader;
mod guesses;
mod jammers;
mod mixture;
mod spectrum;

pub use mixture::{fingerprint, trace};
