//! The usual rival: an energy detector on each channel, with a constant false-alarm rate.

use jamscope::ChannelSet;
use jamscope::sim::Seed;

use super::excursions::{Excursions, lowest_threshold};
use super::site::{ORDINARY_SLOTS, random_receiver};
use super::window::{Scale, Windows};
use crate::{Error, monte_carlo};

/// A per-channel CFAR energy detector, with its threshold.
///
/// It sets the last 16 slots of each channel against 256 earlier ones, with a guard of 16 between
/// them. An event begins when any channel passes the threshold, and lasts until none has done so
/// for 16 slots. A wide packet or a step in gain therefore costs it only one false alarm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cfar {
    /// How it averages.
    pub scale: Scale,
    /// The value of the statistic that a channel must exceed.
    pub threshold: f64,
}

impl Cfar {
    /// Takes the lowest threshold that gives at most `per_million` events in a million slots, on so
    /// many ordinary bands. It calls `finished` after each. Test it on another seed than this one.
    ///
    /// # Errors
    /// If the simulator refuses a band.
    pub fn calibrate(
        scale: Scale,
        per_million: f64,
        bands: usize,
        seed: Seed,
        finished: impl Fn() + Sync,
    ) -> Result<Self, Error> {
        let run = |(): &(), seed| -> Result<Vec<_>, Error> {
            let mut receiver = random_receiver(seed)?;
            let none = ChannelSet::empty(receiver.plan().channels());
            let mut windows = Windows::new(scale, none.band());
            let mut excursions = Excursions::new();
            let slot = |_| excursions.push(windows.push(receiver.measure(&none, &none)));
            Ok((0..ORDINARY_SLOTS).map(slot).filter(|range| !range.is_empty()).collect())
        };
        let excursions = monte_carlo(&[()], bands, seed, finished, run)?.concat().concat();
        let allowed = (per_million * (bands * ORDINARY_SLOTS) as f64 / 1e6) as usize;
        Ok(Self { scale, threshold: lowest_threshold(&excursions, allowed) })
    }
}
