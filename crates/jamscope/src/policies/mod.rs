//! What is known about each built-in policy.
//!
//! A policy's file holds its profile, which says when it may be named, and its tracker. The tracker
//! estimates the policy's parameters, and that one estimate gives both an episode's evidence and the
//! defender's risk.

mod catalogue;
mod combat;
mod countermeasure;
mod delayed_reactive;
mod edges;
mod fast_reactive;
mod motion;
mod profile;
mod reactions;
mod sweeping;
mod tracker;
mod unforeseeable;

pub(crate) use catalogue::profile;
pub use countermeasure::{Countermeasure, Stance};
pub(crate) use profile::{Onset, Profile};
pub(crate) use tracker::{Horizon, Tracker};
