//! The kinds of ordinary traffic.

use serde::{Deserialize, Serialize};

use super::air::Emitter;
use super::carrier::Carrier;
use super::hopper::Hopper;
use super::packets::Packets;
use super::sensor::Sensor;
use crate::{Error, Rng};

/// Something that belongs on the band.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Occupant {
    /// A signal that is always on.
    Carrier(Carrier),
    /// Packet traffic at a fixed frequency.
    Packets(Packets),
    /// A device that reports at regular times.
    Sensor(Sensor),
    /// A light frequency hopper.
    Hopper(Hopper),
}

impl Occupant {
    /// Checks it, and sets it to work on a band of `channels`.
    pub(super) fn start(&self, channels: usize, rng: &mut Rng) -> Result<Box<dyn Emitter>, Error> {
        match self {
            Self::Carrier(carrier) => carrier.start(channels, rng),
            Self::Packets(packets) => packets.start(channels, rng),
            Self::Sensor(sensor) => sensor.start(channels, rng),
            Self::Hopper(hopper) => hopper.start(channels),
        }
    }
}
