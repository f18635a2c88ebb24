//! A band as plain data, the form that a scenario's `[band]` table holds.

use serde::{Deserialize, Serialize};

use super::faults::Faults;
use super::floor::Floor;
use super::gain::Gain;
use super::occupant::Occupant;

/// A band's ordinary traffic, and the receiver that watches it. The default is noise alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Band {
    /// The centre of the first channel, in Hz.
    pub first_hz: f64,
    /// The width of a channel, in Hz.
    pub channel_hz: f64,
    /// The jammer's level in each channel that it jams.
    pub jammer_db: f64,
    /// The level of the network's own signal, if the receiver hears it.
    pub users_db: Option<f64>,
    /// The standard deviation of both those levels from reading to reading.
    pub jitter_db: f64,
    /// The noise, and the receiver's response.
    pub floor: Floor,
    /// How the receiver's gain changes.
    pub gain: Gain,
    /// What goes wrong with the readings.
    pub faults: Faults,
    /// The ordinary traffic.
    pub occupants: Vec<Occupant>,
}

impl Default for Band {
    fn default() -> Self {
        Self {
            first_hz: 863e6,
            channel_hz: 50e3,
            jammer_db: 20.0,
            users_db: None,
            jitter_db: 1.0,
            floor: Floor::default(),
            gain: Gain::default(),
            faults: Faults::default(),
            occupants: Vec::new(),
        }
    }
}
