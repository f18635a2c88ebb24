//! Every choice that a sensor leaves to its user.

use jamscope_core::{MAX_CHANNELS, OutOfRange, Schedule};

use crate::own_traffic::check_channels;

/// Every choice that a [`Sensor`](crate::Sensor) leaves to its user. The default suits a live input.
///
/// ```
/// # use jamscope_sense::Settings;
/// let mut settings = Settings::default();
/// settings.threshold = Some(-70.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The power in dB above which a channel is jammed. By default it is learned from the powers.
    pub threshold: Option<f32>,
    /// The network's own transmissions. Without them, its own signal counts as interference, and
    /// a reactive jammer cannot be recognised.
    pub schedule: Option<Schedule>,
    /// How many slots are held back to learn from before the first is decided, from 1 to 32,768.
    /// The default is 16. With a threshold and no schedule there is nothing to learn, and no slot
    /// is held back.
    pub warm_up: usize,
}

/// A guess at how few slots show a floor, and so at how long a live user is willing to wait.
pub(crate) const LIVE_WARM_UP: usize = 16;
/// These two keep the slots that are held back to about 10 MB.
const MAX_WARM_UP: usize = 1 << 15;
const STORED_WARM_UP_CELLS: usize = 1 << 21;

impl Default for Settings {
    fn default() -> Self {
        Self { threshold: None, schedule: None, warm_up: LIVE_WARM_UP }
    }
}

impl Settings {
    /// Settings for a stored recording of this many channels. Nobody waits for its first slots, so
    /// the warm-up is long, and they are decided by a better threshold.
    pub fn for_stored(channels: usize) -> Self {
        let warm_up = (STORED_WARM_UP_CELLS / channels.clamp(1, MAX_CHANNELS)).min(MAX_WARM_UP);
        Self { warm_up, ..Self::default() }
    }

    pub(crate) fn check(&self, channels: usize) -> Result<(), OutOfRange> {
        OutOfRange::check("channels", &channels, 1..=MAX_CHANNELS)?;
        OutOfRange::check("warm_up", &self.warm_up, 1..=MAX_WARM_UP)?;
        if let Some(threshold) = self.threshold.filter(|threshold| !threshold.is_finite()) {
            return Err(OutOfRange::new("threshold", threshold, "finite"));
        }
        check_channels(self.schedule.as_ref().map_or(&[], Schedule::transmissions), channels)
    }

    /// How many slots must really be held back.
    pub(crate) fn slots_to_hold(&self) -> usize {
        if self.threshold.is_some() && self.schedule.is_none() { 1 } else { self.warm_up }
    }
}
