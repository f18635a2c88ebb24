//! From power to jammed, free or unobserved.

use std::collections::VecDeque;

use super::hump::{self, Hump};
use super::leakage::Leakage;
use super::schedule::Schedule;
use super::threshold::{Histogram, Levels};
use crate::read::{Boxed, Source};
use crate::{Cause, Error, Row};

/// The slots that a stream is read ahead before its first is judged.
const WARM_UP: usize = 16;
/// How far a file is read ahead, in cells and in slots.
const LOOK_AHEAD: (usize, usize) = (1 << 21, 1 << 15);
/// The most slots that are too few to show a floor, if all the others lie far above them.
const DROPOUTS: usize = 3;
/// The most slots between revisions of the levels. Early on they come sooner.
const REVISE_EVERY: usize = 256;

/// Judges the slots of a source of power, learning the levels as it goes.
pub(crate) struct Occupancy<'a> {
    source: Boxed<'a>,
    channels: usize,
    schedule: Option<Schedule>,
    /// How many slots are still to be read ahead.
    look_ahead: usize,
    ahead: VecDeque<Row>,
    /// What ended the reading ahead; it is due after the slots before it.
    ending: Option<Result<(), Error>>,
    given: Option<f32>,
    levels: Option<Levels>,
    histogram: Histogram,
    leakage: Leakage,
    hump: Hump,
    saw_hump: bool,
    highest_floor: f32,
    judged: usize,
    slots: usize,
    next_revision: usize,
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(
        source: Boxed<'a>,
        channels: usize,
        threshold: Option<f32>,
        schedule: Option<Schedule>,
        live: bool,
    ) -> Self {
        let look_ahead = match (live, threshold.is_some() && schedule.is_none()) {
            (_, true) => 1,
            (true, _) => WARM_UP,
            _ => (LOOK_AHEAD.0 / channels).min(LOOK_AHEAD.1),
        };
        Self {
            source,
            channels,
            schedule,
            look_ahead,
            ahead: VecDeque::new(),
            ending: None,
            given: threshold,
            levels: None,
            histogram: Histogram::new(),
            leakage: Leakage::default(),
            hump: Hump::new(channels),
            saw_hump: false,
            highest_floor: f32::MIN,
            judged: 0,
            slots: 0,
            next_revision: WARM_UP / 2,
        }
    }

    fn threshold(&self) -> f32 {
        self.given.or(self.levels.map(|levels| levels.threshold)).unwrap_or(f32::INFINITY)
    }

    /// Reads a row of power, and learns the levels from it.
    fn take(&mut self, row: &mut Row) -> Result<bool, Error> {
        if !self.source.read(row)? {
            self.schedule.as_ref().map_or(Ok(()), Schedule::check_lined_up)?;
            return Ok(false);
        }
        if let Some(schedule) = &mut self.schedule {
            schedule.apply(row);
        }
        // A band that has risen as a whole must not become the floor, however long it stays up.
        if !has_risen(row, self.threshold()) || self.given.is_some() {
            learn_levels(&mut self.histogram, row);
        }
        self.slots += 1;
        if self.slots >= self.next_revision {
            self.revise();
        }
        Ok(true)
    }

    fn revise(&mut self) {
        self.levels = self.histogram.levels();
        self.leakage.revise();
        self.next_revision = self.slots + (self.slots / 8).clamp(4, REVISE_EVERY);
    }

    fn learn_leakage(leakage: &mut Leakage, row: &Row, threshold: f32) {
        if !row.slot.users.is_empty() {
            leakage.measure(&row.slot.users);
            unused(row).for_each(|(channel, db)| leakage.tally(channel, db > threshold));
        }
    }

    fn read_ahead(&mut self) -> Result<(), Error> {
        for _ in 0..std::mem::take(&mut self.look_ahead) {
            let mut row = Row::new(self.channels);
            match self.take(&mut row) {
                Ok(true) => self.ahead.push_back(row),
                ending => {
                    self.ending = Some(ending.map(drop));
                    break;
                }
            }
        }
        self.revise();
        self.forget_dropouts();
        let threshold = self.threshold();
        self.ahead.iter().for_each(|row| Self::learn_leakage(&mut self.leakage, row, threshold));
        self.leakage.revise();
        self.ahead.iter().take(hump::MEMORY).for_each(|row| self.hump.add(quiet(row, threshold)));

        let rows = self.ahead.make_contiguous();
        if self.given.is_none() && is_not_in_db(rows) {
            return Err(Cause::NotDecibels.into());
        }
        self.schedule.as_ref().map_or(Ok(()), |schedule| schedule.check_not_late(rows, threshold))
    }

    /// Learns the levels afresh if they rest on a few slots, such as a radio gives as it starts.
    fn forget_dropouts(&mut self) {
        let threshold = self.threshold();
        let risen = || self.ahead.iter().filter(|row| has_risen(row, threshold));
        let low = self.ahead.len() - risen().count();
        if self.given.is_none() && low <= DROPOUTS && 4 * low < self.ahead.len() {
            self.histogram = Histogram::new();
            risen().for_each(|row| learn_levels(&mut self.histogram, row));
            self.revise();
        }
    }

    /// Decides the channels that the network was not using.
    fn judge(&mut self, row: &mut Row) {
        let (threshold, sending) = (self.threshold(), !row.slot.users.is_empty());
        if sending {
            self.leakage.measure(&row.slot.users);
        }
        // A threshold that was given is the whole rule.
        if self.given.is_none() {
            self.hump.add(quiet(row, threshold));
            if self.judged.is_multiple_of(WARM_UP) {
                self.hump.revise();
                self.saw_hump |= !self.hump.channels.is_empty();
            }
        }
        self.judged += 1;
        self.highest_floor = self.highest_floor.max(self.levels.map_or(f32::MIN, |now| now.floor));
        for (channel, &db) in row.power.iter().enumerate() {
            if !row.slot.users.contains(channel) {
                let high =
                    db > threshold || db.is_finite() && self.hump.channels.contains(&channel);
                let doubtful = if high {
                    sending && self.leakage.reaches(channel)
                } else {
                    db.is_nan() || !row.slot.observed.contains(channel)
                };
                row.slot.set_sensed(channel, (!doubtful).then_some(high));
            }
        }
    }
}

/// The channels that have a power and were not in use, with that power.
fn unused(row: &Row) -> impl Iterator<Item = (usize, f32)> {
    let cells = row.power.iter().copied().enumerate();
    cells.filter(|&(channel, db)| !db.is_nan() && !row.slot.users.contains(channel))
}

fn has_risen(row: &Row, threshold: f32) -> bool {
    let high = unused(row).filter(|&(_, db)| db > threshold).count();
    high > 0 && 10 * high >= 9 * unused(row).count()
}

/// Leaves out the outermost channels if power falls off at both edges, as a receiver's gain does.
fn learn_levels(histogram: &mut Histogram, row: &Row) {
    let (power, edge, last) = (&row.power, (row.power.len() + 4) / 16, row.power.len() - 1);
    let falls = power[0] + 3.0 < power[edge] && power[last] + 3.0 < power[last - edge];
    let inner = if falls { edge..=last - edge } else { 0..=last };
    unused(row)
        .filter(|(channel, _)| inner.contains(channel))
        .for_each(|(_, db)| histogram.add(db));
}

/// Whether the powers vary, and yet all lie from 0 to 1, as bits and milliwatts do.
fn is_not_in_db(rows: &[Row]) -> bool {
    let mut powers = rows.iter().flat_map(|row| &row.power).filter(|power| !power.is_nan());
    let first = powers.clone().next();
    powers.clone().all(|power| (0.0..=1.0).contains(power)) && powers.any(|p| Some(p) != first)
}

fn quiet(row: &Row, threshold: f32) -> impl Iterator<Item = (usize, f32)> {
    unused(row).filter(move |&(_, db)| db.is_finite() && db <= threshold)
}

impl Source for Occupancy<'_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        if self.look_ahead > 0 {
            self.read_ahead()?;
        }
        // Verdicts under a schedule that is known not to fit would only mislead.
        let misfit = |error: &Error| matches!(*error.cause, Cause::Schedule(_));
        self.ending.take_if(|ending| ending.as_ref().is_err_and(misfit)).transpose()?;

        if let Some(next) = self.ahead.pop_front() {
            *row = next;
        } else if let Some(ending) = self.ending.take() {
            return ending.map(|()| false);
        } else if self.take(row)? {
            let threshold = self.threshold();
            Self::learn_leakage(&mut self.leakage, row, threshold);
        } else {
            return Ok(false);
        }
        self.judge(row);
        Ok(true)
    }

    fn skipped_lines(&self) -> u64 {
        self.source.skipped_lines()
    }

    fn levels(&self) -> Option<Levels> {
        self.levels.map(|levels| Levels {
            threshold: self.threshold(),
            faint_carrier: self.saw_hump,
            highest_floor: self.highest_floor.max(levels.floor),
            ..levels
        })
    }
}
