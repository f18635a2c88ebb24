//! Packet traffic at a fixed frequency, such as Wi-Fi or Zigbee.

use std::ops::Range;

use rand::RngExt;
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use super::air::{Air, Emitter, place};
use super::levels::Levels;
use super::spells::Spells;
use super::wander::Wander;
use crate::policy::MAX_SLOTS;
use crate::{Error, Rng};

/// The shortest mean length in slots. Each packet is drawn, so this bounds the work in a slot.
pub(super) const MIN_LENGTH: f64 = 0.001;

/// How a receiver sees packets that begin and end within a slot.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum View {
    /// All channels are read at one instant, so a packet is seen whole or not at all.
    #[default]
    Snapshot,
    /// Power is averaged over the slot, so a short packet looks weaker than it is.
    Averaged,
    /// Channels are read one after another, so a short packet shows in only some of its channels.
    Swept,
}

/// Packets at a fixed frequency. Their lengths, and the gaps between them, are exponential.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Packets {
    /// Their lowest channel.
    pub first: usize,
    /// The channels that each fills.
    pub width: usize,
    /// The share of the time in which one is on the air.
    pub load: f64,
    /// Their mean length in slots, which may be a fraction.
    pub length: f64,
    /// How strong they are.
    pub levels: Levels,
    /// How the receiver sees them.
    pub view: View,
    /// How far the load wanders to either side, as a share of itself.
    pub wander: f64,
    /// The mean time that it takes to wander from one load to the next.
    pub wander_slots: usize,
    /// Spells in which the load is `heavy_load`.
    pub heavy: Option<Spells>,
    /// The load in those spells.
    pub heavy_load: f64,
}

impl Default for Packets {
    fn default() -> Self {
        Self {
            first: 0,
            width: 1,
            load: 0.1,
            length: 0.5,
            levels: Levels::default(),
            view: View::default(),
            wander: 0.0,
            wander_slots: 500,
            heavy: None,
            heavy_load: 0.5,
        }
    }
}

impl Packets {
    pub(super) fn start(&self, channels: usize, rng: &mut Rng) -> Result<Box<dyn Emitter>, Error> {
        let place = place(self.first, self.width, channels)?;
        Error::check("load", &self.load, 0.0..=1.0)?;
        Error::check("length", &self.length, MIN_LENGTH..=MAX_SLOTS as f64)?;
        self.levels.check()?;
        Error::check("wander", &self.wander, 0.0..=1.0)?;
        Error::check("wander_slots", &self.wander_slots, 1..=MAX_SLOTS)?;
        self.heavy.map_or(Ok(()), Spells::check)?;
        Error::check("heavy_load", &self.heavy_load, 0.0..=1.0)?;

        let wander = Wander::new(self.wander_slots, rng);
        let sending = rng.random_bool(self.load).then(|| self.levels.draw(rng));
        Ok(Box::new(OnAir { packets: self.clone(), place, wander, is_heavy: false, sending }))
    }
}

#[derive(Debug, Clone)]
struct OnAir {
    packets: Packets,
    place: Range<usize>,
    wander: Wander,
    is_heavy: bool,
    /// The power of the packet that is on the air.
    sending: Option<f32>,
}

impl OnAir {
    fn next_load(&mut self, rng: &mut Rng) -> f64 {
        let Packets { load, wander, heavy, heavy_load, .. } = self.packets;
        let wandered = load * (1.0 + wander * self.wander.step(rng));
        self.is_heavy = heavy.is_some_and(|spells| spells.step(self.is_heavy, rng));
        if self.is_heavy { heavy_load } else { wandered.clamp(0.0, 1.0) }
    }

    /// Adds what the receiver sees of a packet that is on for this part of the slot, from 0 to 1.
    fn show(&self, power: f32, during: Range<f64>, air: &mut Air) {
        let Range { start: first, end } = self.place;
        match self.packets.view {
            View::Snapshot if during.end >= 1.0 => air.add(first..end, power),
            View::Snapshot => {}
            View::Averaged => air.add(first..end, power * (during.end - during.start) as f32),
            View::Swept => {
                let channels = air.channels() as f64;
                let read_at = |time: f64| ((time * channels).round() as usize).clamp(first, end);
                air.add(read_at(during.start)..read_at(during.end), power);
            }
        }
    }
}

impl Emitter for OnAir {
    fn emit(&mut self, rng: &mut Rng, air: &mut Air) {
        let load = self.next_load(rng);
        let mean_gap = self.packets.length * (1.0 - load) / load;
        // An exponential time has no memory, so what is left of it is drawn afresh in each slot.
        let mut now = 0.0;
        loop {
            let mean = if self.sending.is_some() { self.packets.length } else { mean_gap };
            let until = (now + mean * rng.sample::<f64, _>(Exp1)).min(1.0);
            if let Some(power) = self.sending {
                self.show(power, now..until, air);
            }
            if until >= 1.0 {
                return;
            }
            self.sending = self.sending.is_none().then(|| self.packets.levels.draw(rng));
            now = until;
        }
    }
}
