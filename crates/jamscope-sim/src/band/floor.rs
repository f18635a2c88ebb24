//! What the receiver reads on an empty band.

use jamscope_core::OutOfRange;
use rand_distr::Gamma;
use serde::{Deserialize, Serialize};

use super::levels::{MAX_DB, check_level, power_of};
use crate::Error;

/// The most FFTs in a reading. The noise then scatters by 0.004 dB, less than a log prints.
const MAX_AVERAGES: u32 = 1_000_000;

/// The share of a tuning, at each of its edges, over which the response falls. It is a guess at
/// the anti-alias filter of a cheap tuner.
const EDGE: f64 = 0.15;

/// The receiver's noise, and the shape of its response across the band.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Floor {
    /// The mean noise power in the middle of the band, in the recording's dB.
    pub level_db: f64,
    /// The FFTs that are averaged in each reading. With 1 the noise scatters by 5.6 dB, and with
    /// many by 4.3 dB divided by the root of their number.
    pub averages: u32,
    /// How much higher the top of the band reads than the bottom.
    pub tilt_db: f64,
    /// The tunings that cover the band, side by side. Each has its own edges and its own spike.
    pub tunings: usize,
    /// How much lower the edges of a tuning read than its middle.
    pub roll_off_db: f64,
    /// The level of the spike in the middle channel of each tuning.
    pub dc_spike_db: Option<f64>,
}

impl Default for Floor {
    fn default() -> Self {
        Self {
            level_db: -42.0,
            averages: 16,
            tilt_db: 0.0,
            tunings: 1,
            roll_off_db: 0.0,
            dc_spike_db: None,
        }
    }
}

impl Floor {
    pub(super) fn check(&self, channels: usize) -> Result<(), Error> {
        check_level("level_db", self.level_db)?;
        Error::check("averages", &self.averages, 1..=MAX_AVERAGES)?;
        check_level("tilt_db", self.tilt_db)?;
        Error::check("tunings", &self.tunings, 1..=channels)?;
        Error::check("roll_off_db", &self.roll_off_db, 0.0..=MAX_DB)?;
        self.dc_spike_db.map_or(Ok(()), |level| check_level("dc_spike_db", level))
    }

    /// The measured power of noise whose mean is 1: a mean of exponential powers, one for each FFT.
    pub(super) fn scatter(&self) -> Result<Gamma<f32>, Error> {
        let averages = self.averages as f32;
        Gamma::new(averages, averages.recip())
            .map_err(|_| OutOfRange::new("averages", averages, "positive").into())
    }

    /// What each channel reads, in dB, when it holds just the mean noise.
    pub(super) fn response_db(&self, channels: usize) -> Vec<f32> {
        let response = |channel: usize| {
            let in_band = (channel as f64 + 0.5) / channels as f64;
            let in_tuning = (in_band * self.tunings as f64).fract();
            let into_edge = (1.0 - in_tuning.min(1.0 - in_tuning) / EDGE).max(0.0);
            self.level_db + self.tilt_db * (in_band - 0.5) - self.roll_off_db * into_edge.powi(2)
        };
        (0..channels).map(|channel| response(channel) as f32).collect()
    }

    /// Adds the spike of each tuning to the powers of the channels.
    pub(super) fn add_spikes(&self, powers: &mut [f32]) {
        let Some(power) = self.dc_spike_db.map(power_of) else { return };
        for tuning in 0..self.tunings {
            powers[(2 * tuning + 1) * powers.len() / (2 * self.tunings)] += power;
        }
    }
}
