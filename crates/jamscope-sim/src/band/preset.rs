//! Bands that are known by name.
//!
//! The frequencies follow the usual allocations. The levels and loads are plausible guesses, and
//! were not fitted to a recording.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jamscope_core::OutOfRange;

use super::carrier::Carrier;
use super::faults::Faults;
use super::floor::Floor;
use super::gain::Gain;
use super::hopper::Hopper;
use super::levels::Levels;
use super::occupant::Occupant;
use super::packets::{Packets, View};
use super::params::Band;
use super::sensor::Sensor;
use super::spells::Spells;
use crate::Error;

/// A ready-made band, which can be divided into any number of channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `868`: 863 to 869.4 MHz, with two carriers, packet traffic and a meter.
    Srd868,
    /// `433`: 433.05 to 434.79 MHz, with weather sensors and remote controls.
    Ism433,
    /// `2400`: 2400 to 2483.5 MHz, with three Wi-Fi networks and Bluetooth, on a swept analyser.
    Ism2400,
    /// `broadcast`: 88 to 108 MHz, with FM stations, of which the weaker ones fade.
    Broadcast,
    /// `quiet`: 863 to 869.4 MHz, with noise alone.
    Quiet,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] =
        &[Self::Srd868, Self::Ism433, Self::Ism2400, Self::Broadcast, Self::Quiet];

    /// The name that it is parsed from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Srd868 => "868",
            Self::Ism433 => "433",
            Self::Ism2400 => "2400",
            Self::Broadcast => "broadcast",
            Self::Quiet => "quiet",
        }
    }

    /// The band, divided into `channels`.
    pub fn band(self, channels: usize) -> Band {
        let grid = |mhz| Grid { mhz, channels: channels.max(1) };
        match self {
            Self::Srd868 => srd_868(&grid(863.0..869.4)),
            Self::Ism433 => ism_433(&grid(433.05..434.79)),
            Self::Ism2400 => ism_2400(&grid(2400.0..2483.5)),
            Self::Broadcast => broadcast(&grid(88.0..108.0)),
            Self::Quiet => grid(863.0..869.4).empty_band(),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|preset| preset.name()).collect();
            OutOfRange::new("a preset", name, format_args!("one of {}", names.join(", "))).into()
        })
    }
}

/// A range of frequencies, divided into channels.
struct Grid {
    mhz: Range<f64>,
    channels: usize,
}

impl Grid {
    fn channel_mhz(&self) -> f64 {
        (self.mhz.end - self.mhz.start) / self.channels as f64
    }

    fn empty_band(&self) -> Band {
        let first_hz = (self.mhz.start * 1e6).round();
        Band { first_hz, channel_hz: (self.channel_mhz() * 1e6).round(), ..Band::default() }
    }

    /// The channels that are nearest to a signal; at least one.
    fn place(&self, centre_mhz: f64, width_mhz: f64) -> Range<usize> {
        let width = ((width_mhz / self.channel_mhz()).round() as usize).clamp(1, self.channels);
        let centre = (centre_mhz - self.mhz.start) / self.channel_mhz();
        let first =
            ((centre - (width - 1) as f64 / 2.0).round() as usize).min(self.channels - width);
        first..first + width
    }

    fn carrier(&self, centre_mhz: f64, width_mhz: f64, carrier: Carrier) -> Occupant {
        let place = self.place(centre_mhz, width_mhz);
        Occupant::Carrier(Carrier { first: place.start, width: place.len(), ..carrier })
    }

    fn packets(&self, centre_mhz: f64, width_mhz: f64, packets: Packets) -> Occupant {
        let place = self.place(centre_mhz, width_mhz);
        Occupant::Packets(Packets { first: place.start, width: place.len(), ..packets })
    }

    fn sensor(&self, centre_mhz: f64, width_mhz: f64, sensor: Sensor) -> Occupant {
        let place = self.place(centre_mhz, width_mhz);
        Occupant::Sensor(Sensor { first: place.start, width: place.len(), ..sensor })
    }
}

fn srd_868(grid: &Grid) -> Band {
    let audio = |level_db| Carrier { level_db, fading_db: 3.0, ..Carrier::default() };
    let lora = |load| Packets { load, length: 0.7, wander: 0.3, ..Packets::default() };
    let meter = Sensor { period: 16.0, level_db: 18.0, ..Sensor::default() };
    let occupants = vec![
        grid.carrier(863.5, 0.2, audio(24.0)),
        grid.carrier(864.75, 0.1, audio(14.0)),
        grid.packets(867.1, 0.125, lora(0.05)),
        grid.packets(867.5, 0.125, lora(0.05)),
        grid.packets(868.1, 0.125, lora(0.15)),
        grid.packets(868.3, 0.125, lora(0.2)),
        grid.packets(868.5, 0.125, lora(0.12)),
        grid.sensor(868.95, 0.2, meter),
    ];
    let floor = Floor { tilt_db: 1.5, roll_off_db: 2.0, ..Floor::default() };
    Band { floor, gain: Gain { drift_db: 1.0, ..Gain::default() }, occupants, ..grid.empty_band() }
}

fn ism_433(grid: &Grid) -> Band {
    let weather = |period, level_db| Sensor { period, level_db, ..Sensor::default() };
    let remotes = Packets { load: 0.02, length: 1.5, ..Packets::default() };
    let occupants = vec![
        grid.sensor(433.84, 0.04, weather(31.0, 22.0)),
        grid.sensor(433.92, 0.05, weather(48.0, 30.0)),
        grid.sensor(433.99, 0.04, weather(57.3, 14.0)),
        grid.sensor(434.42, 0.03, weather(16.4, 17.0)),
        grid.packets(433.92, 0.1, remotes),
    ];
    let floor = Floor { roll_off_db: 5.0, dc_spike_db: Some(8.0), ..Floor::default() };
    Band { floor, occupants, ..grid.empty_band() }
}

fn ism_2400(grid: &Grid) -> Band {
    let wifi = |load, stations: &[f64]| Packets {
        load,
        length: 0.03,
        levels: Levels::Stations(stations.to_vec()),
        view: View::Swept,
        wander: 0.5,
        heavy: Some(Spells { length: 40, gap: 600 }),
        ..Packets::default()
    };
    let hop_width = grid.place(2441.0, 1.0).len();
    let occupants = vec![
        grid.packets(2412.0, 18.0, wifi(0.2, &[32.0, 21.0, 14.0])),
        grid.packets(2437.0, 18.0, wifi(0.3, &[25.0, 12.0])),
        grid.packets(2462.0, 18.0, wifi(0.08, &[18.0])),
        Occupant::Hopper(Hopper { hop_width, load: 0.2, ..Hopper::default() }),
    ];
    let floor = Floor { level_db: -95.0, averages: 4, ..Floor::default() };
    let faults = Faults { whole_db: true, ..Faults::default() };
    Band { floor, faults, occupants, ..grid.empty_band() }
}

fn broadcast(grid: &Grid) -> Band {
    let station = |mhz, level_db, fading_db| {
        let carrier = Carrier { level_db, fading_db, modulated: true, ..Carrier::default() };
        grid.carrier(mhz, 0.18, carrier)
    };
    let occupants = vec![
        station(89.1, 38.0, 0.0),
        station(91.3, 35.0, 0.0),
        station(93.5, 22.0, 10.0),
        station(95.8, 42.0, 0.0),
        station(98.8, 16.0, 15.0),
        station(100.6, 30.0, 3.0),
        station(104.9, 25.0, 20.0),
        station(106.2, 33.0, 0.0),
    ];
    let tunings = grid.channels.div_ceil(32);
    let floor =
        Floor { averages: 64, tilt_db: -3.0, tunings, roll_off_db: 3.0, ..Floor::default() };
    Band { floor, gain: Gain { drift_db: 1.5, ..Gain::default() }, occupants, ..grid.empty_band() }
}
