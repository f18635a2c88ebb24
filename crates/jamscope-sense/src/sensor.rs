//! The stage that turns frames of power into rows.

use jamscope_core::{ChannelSet, Frame, Readings, Row, Transmission};

use crate::detector::Detector;
use crate::own_traffic::{OwnTraffic, check_channels, check_not_late, mark};
use crate::settings::LIVE_WARM_UP;
use crate::{Error, Levels, Settings};

/// Decides which channels are jammed, from one slice of powers for each slot.
///
/// It holds the first slots back to learn from, as [`Settings::warm_up`] says, and then returns
/// them all together. From then on, each slot is returned by the call that pushes it. At the end of
/// the input, call [`Self::finish`] for any slots that are still held back.
#[derive(Debug, Clone)]
pub struct Sensor {
    channels: usize,
    settings: Settings,
    detector: Detector,
    own_traffic: OwnTraffic,
    pushed: u64,
    warming_up: bool,
    /// The rows that are held back, or else those that the last call decided.
    rows: Vec<Row>,
}

impl Sensor {
    /// Starts on a band of `channels`.
    ///
    /// # Errors
    /// If that number or a setting is out of range, or the schedule has a channel outside the band.
    pub fn new(channels: usize, settings: Settings) -> Result<Self, Error> {
        settings.check(channels)?;
        Ok(Self::start(channels, settings))
    }

    fn start(channels: usize, settings: Settings) -> Self {
        Self {
            channels,
            detector: Detector::new(channels, settings.threshold),
            settings,
            own_traffic: OwnTraffic::default(),
            pushed: 0,
            warming_up: true,
            rows: Vec::new(),
        }
    }

    /// Forgets every slot so far, and starts a new warm-up with the same settings.
    pub fn reset(&mut self) {
        *self = Self::start(self.channels, std::mem::take(&mut self.settings));
    }

    /// Takes the next slot's power in dB for each channel, with NaN for no reading, and returns the
    /// slots that are now decided. Slots are numbered from 0.
    ///
    /// # Errors
    /// As [`Self::push_frame`].
    pub fn push(&mut self, db: &[f32]) -> Result<&[Row], Error> {
        self.push_frame(&Frame::of_powers(self.pushed, db))
    }

    /// As [`Self::push`], for a slot that has a number and a time of its own.
    ///
    /// # Errors
    /// If the frame does not hold one power for each channel; the sensor is then as it was. The
    /// slot that ends the warm-up can also fail as [`Self::flush`] does.
    pub fn push_frame(&mut self, frame: &Frame) -> Result<&[Row], Error> {
        self.push_sent(frame, &[])
    }

    /// As [`Self::push_frame`], for a live network that knows its transmissions only as it makes
    /// them. They count as if the schedule had them in this slot, whatever slot they name.
    ///
    /// # Errors
    /// As [`Self::push_frame`], or if a transmission is outside the band.
    pub fn push_sent(&mut self, frame: &Frame, sent: &[Transmission]) -> Result<&[Row], Error> {
        check_channels(sent, self.channels)?;
        let Readings::Powers { db, partial } = frame.readings else { return Err(Error::NotPowers) };
        let mut bands = partial.map(ChannelSet::band).into_iter().chain([db.len()]);
        if let Some(found) = bands.find(|&band| band != self.channels) {
            return Err(Error::OtherBand { found, expected: self.channels });
        }

        // After the warm-up, one row is used over and over.
        let at = if self.warming_up { self.rows.len() } else { 0 };
        self.rows.resize_with(at + 1, || Row::new(self.channels));
        let row = &mut self.rows[at];
        row.copy_labels_from(frame);
        db.clone_into(&mut row.power);
        row.slot.observed.fill();
        if let Some(partial) = partial {
            row.slot.observed -= partial;
        }
        row.slot.users.clear();
        if let Some(schedule) = &self.settings.schedule {
            self.own_traffic.follow(schedule, row);
        }
        mark(sent, row);
        self.pushed += 1;
        if self.warming_up || !self.detector.is_held {
            self.detector.learn_levels(row);
        }

        if !self.warming_up {
            self.detector.learn_leakage(row);
            self.detector.decide(row);
        } else if self.rows.len() >= self.settings.slots_to_hold()
            || self.detector.is_held && self.rows.len() >= LIVE_WARM_UP
        {
            return self.flush();
        }
        Ok(self.decided())
    }

    /// Ends the warm-up now, and returns the slots that were held back, if any.
    ///
    /// # Errors
    /// If the powers do not look like dB, or the schedule is a slot late. The sensor is then reset.
    pub fn flush(&mut self) -> Result<&[Row], Error> {
        if !self.warming_up {
            self.rows.clear();
        } else if !self.rows.is_empty() {
            self.detector.settle(&self.rows);
            self.check_warm_up().inspect_err(|_| self.reset())?;
            self.warming_up = false;
            self.rows.iter_mut().for_each(|row| self.detector.decide(row));
        }
        Ok(self.decided())
    }

    fn check_warm_up(&self) -> Result<(), Error> {
        if self.settings.threshold.is_none() && is_not_in_db(&self.rows) {
            return Err(Error::NotDecibels);
        }
        check_not_late(&self.rows, self.detector.threshold()).map_err(Error::Schedule)
    }

    /// Ends the recording, and returns the slots that were still held back, if any.
    ///
    /// # Errors
    /// As [`Self::flush`], or if the schedule has slots that the recording did not.
    pub fn finish(&mut self) -> Result<&[Row], Error> {
        self.flush()?;
        if let Some(schedule) = &self.settings.schedule {
            self.own_traffic.check_covered(schedule).map_err(Error::Schedule)?;
        }
        Ok(self.decided())
    }

    /// Keeps the present threshold, or the one that at most 16 slots of warm-up give. This saves time
    /// for a caller who judges the rows' powers in another way.
    pub fn hold_threshold(&mut self) {
        self.detector.is_held = true;
    }

    /// The slots that the last call returned.
    pub fn decided(&self) -> &[Row] {
        if self.warming_up { &[] } else { &self.rows }
    }

    /// The noise floor and the threshold, once there have been enough readings to show them.
    pub fn levels(&self) -> Option<Levels> {
        self.detector.levels()
    }
}

/// Whether the powers vary, and yet all lie from 0 to 1, as bits and milliwatts do.
fn is_not_in_db(rows: &[Row]) -> bool {
    let mut powers = rows.iter().flat_map(|row| &row.power).filter(|power| !power.is_nan());
    let first = powers.clone().next();
    powers.clone().all(|power| (0.0..=1.0).contains(power)) && powers.any(|p| Some(p) != first)
}
