//! The patterns that a jammer makes and that ordinary traffic does not, and a search for each.
//!
//! Ordinary traffic comes at random times, on fixed frequencies. Each search adds up, in nats, how
//! much likelier the cells are under its pattern than under the traffic that this band has shown. A
//! sum of that kind reaches x by chance at most once in e^x tries, so one false-alarm rate sets every
//! threshold.

mod finding;
mod followed;
mod hold;
mod hold_search;
mod line;
mod line_search;
mod pattern;
mod reaction;
mod scatter;
mod searches;
mod train;

pub(super) use finding::Finding;
pub(super) use followed::Followed;
pub(super) use pattern::Pattern;
pub(super) use searches::Searches;
