//! The monitor, on bands and traces whose truth is known.

mod baselines;
mod faults;
mod jammers;
mod ordinary;
mod recording;
mod report;
mod traces;
