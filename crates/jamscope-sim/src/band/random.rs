//! Varied ordinary bands, for measuring false alarms.
//!
//! The ranges are guesses that are meant to be wider than any one real band.

use std::ops::Range;

use rand::RngExt;

use super::carrier::Carrier;
use super::faults::Faults;
use super::floor::Floor;
use super::gain::Gain;
use super::hopper::Hopper;
use super::levels::Levels;
use super::occupant::Occupant;
use super::packets::{MIN_LENGTH, Packets, View};
use super::params::Band;
use super::sensor::{MIN_PERIOD, Sensor};
use super::spells::Spells;
use crate::{Rng, Seed};

impl Band {
    /// Draws an ordinary band of `channels`, with its occupants and its receiver's faults.
    ///
    /// All of it is innocent: nothing moves along the band in order, nothing switches on and stays
    /// on, and the receiver never dies. It is meant for 12 to 1,024 channels.
    pub fn random(channels: usize, seed: Seed) -> Self {
        let mut draw = Draw { channels: channels.max(1), rng: seed.rng() };
        Self {
            floor: draw.floor(),
            gain: draw.gain(),
            faults: draw.faults(),
            occupants: draw.occupants(),
            ..Self::default()
        }
    }
}

struct Draw {
    channels: usize,
    rng: Rng,
}

impl Draw {
    /// A value whose logarithm is uniform, so that each order of magnitude is as likely.
    fn scale(&mut self, range: Range<f64>) -> f64 {
        self.rng.random_range(range.start.ln()..range.end.ln()).exp()
    }

    /// A uniform value with this probability, and otherwise none.
    fn sometimes(&mut self, probability: f64, range: Range<f64>) -> Option<f64> {
        self.rng.random_bool(probability).then(|| self.rng.random_range(range))
    }

    /// Channels anywhere, which take up to one `part`th of the band.
    fn place(&mut self, part: usize) -> Range<usize> {
        let widest = (self.channels / part).max(1);
        let width = (self.scale(1.0..widest as f64 + 1.0) as usize).min(widest);
        let first = self.rng.random_range(0..=self.channels - width);
        first..first + width
    }

    fn floor(&mut self) -> Floor {
        Floor {
            level_db: self.rng.random_range(-110.0..-20.0),
            averages: self.scale(1.0..400.0) as u32,
            tilt_db: self.sometimes(0.5, -6.0..6.0).unwrap_or_default(),
            tunings: self.rng.random_range(1..=self.channels.div_ceil(32).min(8)),
            roll_off_db: self.sometimes(0.5, 1.0..10.0).unwrap_or_default(),
            dc_spike_db: self.sometimes(0.3, 3.0..20.0),
        }
    }

    fn gain(&mut self) -> Gain {
        Gain {
            drift_db: self.sometimes(0.5, 0.5..4.0).unwrap_or_default(),
            drift_slots: self.scale(500.0..5000.0) as usize,
            step_db: self.sometimes(0.25, 1.0..6.0).unwrap_or_default(),
            step_slots: self.scale(500.0..5000.0) as usize,
        }
    }

    fn faults(&mut self) -> Faults {
        Faults {
            whole_db: self.rng.random_bool(0.25),
            overloaded: self.sometimes(0.1, 0.0..1e-4).unwrap_or_default(),
            lost_cells: self.sometimes(0.15, 0.0..0.02).unwrap_or_default(),
            lost_slots: self.sometimes(0.2, 0.0..0.03).unwrap_or_default(),
            ..Faults::default()
        }
    }

    fn occupants(&mut self) -> Vec<Occupant> {
        // Of each kind, a band of 12 channels holds up to 2 and one of 1,024 up to 8.
        let most = (self.channels.ilog2() as usize).saturating_sub(2).max(2);
        // One receiver sees all packets in the same way.
        let view = [View::Snapshot, View::Averaged, View::Swept][self.rng.random_range(0..3)];
        let [carriers, networks, sensors] = [(); 3].map(|()| self.rng.random_range(0..=most));

        let mut occupants = Vec::new();
        occupants.extend((0..carriers).map(|_| Occupant::Carrier(self.carrier())));
        occupants.extend((0..networks).map(|_| Occupant::Packets(self.packets(view))));
        if self.rng.random_bool(0.2) {
            occupants.extend((0..3).map(|third| Occupant::Packets(self.wifi(third, view))));
        }
        occupants.extend((0..sensors).map(|_| Occupant::Sensor(self.sensor())));
        occupants.extend(self.rng.random_bool(0.3).then(|| Occupant::Hopper(self.hopper())));
        occupants
    }

    fn carrier(&mut self) -> Carrier {
        let place = self.place(12);
        Carrier {
            first: place.start,
            width: place.len(),
            level_db: self.rng.random_range(5.0..45.0),
            skirt_db: self.rng.random_range(8.0..30.0),
            jitter_db: self.rng.random_range(0.1..1.5),
            fading_db: self.sometimes(0.4, 2.0..20.0).unwrap_or_default(),
            fading_slots: self.scale(200.0..3000.0) as usize,
            modulated: self.rng.random(),
        }
    }

    fn packets(&mut self, view: View) -> Packets {
        let place = self.place(4);
        let load = self.scale(0.005..0.4);
        let heavy = self.rng.random_bool(0.25).then(|| Spells {
            length: self.rng.random_range(10..60),
            gap: self.rng.random_range(200..1500),
        });
        Packets {
            first: place.start,
            width: place.len(),
            load,
            length: self.scale(0.02..3.0),
            levels: self.levels(),
            view,
            wander: self.sometimes(0.5, 0.2..0.8).unwrap_or_default(),
            wander_slots: self.scale(100.0..2000.0) as usize,
            heavy,
            heavy_load: (load * self.rng.random_range(2.0..5.0)).min(0.7),
        }
    }

    /// One of three networks that lie side by side, and whose packets are much shorter than a slot.
    fn wifi(&mut self, third: usize, view: View) -> Packets {
        Packets {
            first: third * self.channels / 3,
            width: (self.channels / 4).max(1),
            length: self.scale(0.005..0.05).max(MIN_LENGTH),
            heavy: Some(Spells { length: self.rng.random_range(20..150), gap: 600 }),
            ..self.packets(view)
        }
    }

    fn sensor(&mut self) -> Sensor {
        let place = self.place(24);
        Sensor {
            first: place.start,
            width: place.len(),
            period: self.scale(MIN_PERIOD..300.0).max(MIN_PERIOD),
            length: self.rng.random_range(1..=2),
            level_db: self.rng.random_range(8.0..35.0),
            jitter_db: self.rng.random_range(0.3..2.0),
        }
    }

    fn hopper(&mut self) -> Hopper {
        // A Bluetooth hop takes about an eightieth of its band.
        let hop_width = (self.channels / 80).max(1);
        let load = self.scale(0.02..0.3);
        Hopper { hop_width, load, levels: self.levels(), ..Hopper::default() }
    }

    fn levels(&mut self) -> Levels {
        if self.rng.random() {
            let low = self.rng.random_range(3.0..25.0);
            return Levels::Between([low, low + self.rng.random_range(3.0..20.0)]);
        }
        let stations = self.rng.random_range(1..=4);
        Levels::Stations((0..stations).map(|_| self.rng.random_range(6.0..40.0)).collect())
    }
}
