//! The signals that an ordinary band holds.

use std::ops::Range;

use super::channel::Channel;
use super::statistics::quantile;

/// A floor this far above the band's noise is a signal. A tuner's tilt and ripple are less.
pub(super) const STEADY_DB: f32 = 8.0;
/// The noise is the floor that a quarter of the channels lie below, unless some lie this far below
/// even that. No tuner droops so far, so nearly the whole band must be taken.
const DEEPEST_DROOP: f32 = 25.0;
/// Traffic is listed from this duty, which is a few times that of unaveraged noise.
const LEAST_DUTY: f32 = 0.015;
const FEWEST_BURSTS: f32 = 3.0;

/// A signal that belongs to the ordinary band.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Occupant {
    /// The channels that it takes.
    pub channels: Range<usize>,
    /// Its level on its strongest channel, in the recording's dB.
    pub level: f32,
    /// The share of slots in which it is on.
    pub duty: f32,
    /// Whether it is always on, as a carrier is.
    pub is_steady: bool,
}

/// The level of the band's noise, unless no channel has a floor.
pub(super) fn noise_level(channels: &[Channel]) -> Option<f32> {
    let mut floors: Vec<_> = channels.iter().filter_map(|channel| channel.floor).collect();
    let lowest = quantile(&mut floors, 0.0)?;
    quantile(&mut floors, 0.25).map(|low| if low - lowest > DEEPEST_DROOP { lowest } else { low })
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Free,
    Traffic,
    Steady,
}

pub(super) fn list(channels: &[Channel], noise: f32, gain: f32) -> Vec<Occupant> {
    let use_of = |channel: &Channel| match channel.floor {
        Some(floor) if floor > noise + STEADY_DB => Use::Steady,
        _ if channel.duty() >= LEAST_DUTY && channel.bursts.count >= FEWEST_BURSTS => Use::Traffic,
        _ => Use::Free,
    };
    let mut occupants = Vec::new();
    let mut start = 0;
    for run in channels.chunk_by(|a, b| use_of(a) == use_of(b)) {
        let highest = |of: fn(&Channel) -> f32| run.iter().map(of).fold(f32::MIN, f32::max);
        let channels = start..start + run.len();
        start = channels.end;
        occupants.extend(match use_of(&run[0]) {
            Use::Free => None,
            Use::Traffic => {
                let level = gain + highest(|channel| channel.burst_level);
                Some(Occupant { channels, level, duty: highest(Channel::duty), is_steady: false })
            }
            Use::Steady => {
                let level = gain + highest(|channel| channel.floor.unwrap_or(f32::MIN));
                Some(Occupant { channels, level, duty: 1.0, is_steady: true })
            }
        });
    }
    occupants
}
