//! A light frequency hopper, such as Bluetooth.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::air::{Air, Emitter, place};
use super::levels::Levels;
use crate::{Error, Rng};

/// A link that shows now and then, each time at a random place in its range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hopper {
    /// The lowest channel of its range.
    pub first: usize,
    /// The channels in its range. By default that reaches to the top of the band.
    pub width: Option<usize>,
    /// The channels that one hop fills.
    pub hop_width: usize,
    /// The probability that a slot shows a hop.
    pub load: f64,
    /// How strong the hops are.
    pub levels: Levels,
}

impl Default for Hopper {
    fn default() -> Self {
        Self { first: 0, width: None, hop_width: 1, load: 0.1, levels: Levels::default() }
    }
}

impl Hopper {
    pub(super) fn start(&self, channels: usize) -> Result<Box<dyn Emitter>, Error> {
        let width = self.width.unwrap_or(channels.saturating_sub(self.first));
        place(self.first, width, channels)?;
        Error::check("hop_width", &self.hop_width, 1..=width)?;
        Error::check("load", &self.load, 0.0..=1.0)?;
        self.levels.check()?;
        Ok(Box::new(OnAir { hopper: self.clone(), places: width / self.hop_width }))
    }
}

#[derive(Debug, Clone)]
struct OnAir {
    hopper: Hopper,
    /// How many hops fit side by side in its range.
    places: usize,
}

impl Emitter for OnAir {
    fn emit(&mut self, rng: &mut Rng, air: &mut Air) {
        let Hopper { first, hop_width, load, ref levels, .. } = self.hopper;
        if rng.random_bool(load) {
            let lowest = first + hop_width * rng.random_range(0..self.places);
            air.add(lowest..lowest + hop_width, levels.draw(rng));
        }
    }
}
