//! From power to jammed, free or unobserved.

use jamscope_core::Row;

use crate::Levels;
use crate::faint_carrier::{self, FaintCarrier};
use crate::histogram::Histogram;
use crate::leakage::Leakage;
use crate::settings::LIVE_WARM_UP;

/// The most slots that are too few to show a floor, if all the others lie far above them.
const DROPOUTS: usize = 3;
/// The most slots between revisions of the levels. Early on they come sooner.
const REVISE_EVERY: usize = 256;

/// Learns the levels from rows of power, and decides rows by them.
///
/// A row comes with its users marked, and with `observed` set where its power is whole.
#[derive(Debug, Clone)]
pub(crate) struct Detector {
    given_threshold: Option<f32>,
    learned: Option<Levels>,
    histogram: Histogram,
    leakage: Leakage,
    carrier: FaintCarrier,
    saw_carrier: bool,
    highest_floor: f32,
    rows_learned: usize,
    rows_decided: usize,
    next_revision: usize,
    /// Whether it has been told to keep the levels that it has.
    pub(crate) is_held: bool,
}

impl Detector {
    pub(crate) fn new(channels: usize, given_threshold: Option<f32>) -> Self {
        Self {
            given_threshold,
            learned: None,
            histogram: Histogram::new(),
            leakage: Leakage::default(),
            carrier: FaintCarrier::new(channels),
            saw_carrier: false,
            highest_floor: f32::MIN,
            is_held: false,
            rows_learned: 0,
            rows_decided: 0,
            next_revision: LIVE_WARM_UP / 2,
        }
    }

    pub(crate) fn threshold(&self) -> f32 {
        let learned = self.learned.map(|levels| levels.threshold);
        self.given_threshold.or(learned).unwrap_or(f32::INFINITY)
    }

    pub(crate) fn levels(&self) -> Option<Levels> {
        self.learned.map(|levels| Levels {
            threshold: self.threshold(),
            faint_carrier: self.saw_carrier,
            highest_floor: self.highest_floor.max(levels.floor),
            ..levels
        })
    }

    pub(crate) fn learn_levels(&mut self, row: &Row) {
        // A band that has risen as a whole must not become the floor, however long it stays up.
        if !has_risen(row, self.threshold()) || self.given_threshold.is_some() {
            count_powers(&mut self.histogram, row);
        }
        self.rows_learned += 1;
        if self.rows_learned >= self.next_revision {
            self.revise();
        }
    }

    pub(crate) fn learn_leakage(&mut self, row: &Row) {
        if !row.slot.users.is_empty() {
            let threshold = self.threshold();
            self.leakage.measure(&row.slot.users);
            unused(row).for_each(|(channel, db)| self.leakage.tally(channel, db > threshold));
        }
    }

    /// Settles the levels after a warm-up, and learns from its rows whatever needs a threshold.
    pub(crate) fn settle(&mut self, rows: &[Row]) {
        self.revise();
        self.forget_dropouts(rows);
        rows.iter().for_each(|row| self.learn_leakage(row));
        self.leakage.revise();
        let threshold = self.threshold();
        for row in rows.iter().take(faint_carrier::MEMORY) {
            self.carrier.add(quiet(row, threshold));
        }
    }

    fn revise(&mut self) {
        self.learned = self.histogram.levels();
        self.leakage.revise();
        self.next_revision = self.rows_learned + (self.rows_learned / 8).clamp(4, REVISE_EVERY);
    }

    /// Learns the levels afresh if they rest on a few slots, such as a radio gives as it starts.
    fn forget_dropouts(&mut self, rows: &[Row]) {
        let threshold = self.threshold();
        let risen = || rows.iter().filter(|row| has_risen(row, threshold));
        let low = rows.len() - risen().count();
        if self.given_threshold.is_none() && low <= DROPOUTS && 4 * low < rows.len() {
            self.histogram = Histogram::new();
            risen().for_each(|row| count_powers(&mut self.histogram, row));
            self.revise();
        }
    }

    /// Decides the channels that the network was not using.
    pub(crate) fn decide(&mut self, row: &mut Row) {
        let threshold = self.threshold();
        let sending = !row.slot.users.is_empty();
        if sending {
            self.leakage.measure(&row.slot.users);
        }
        // A threshold that was given is the whole rule.
        if self.given_threshold.is_none() && !self.is_held {
            self.carrier.add(quiet(row, threshold));
            if self.rows_decided.is_multiple_of(LIVE_WARM_UP) {
                self.carrier.revise();
                self.saw_carrier |= !self.carrier.channels.is_empty();
            }
        }
        self.rows_decided += 1;
        self.highest_floor = self.highest_floor.max(self.learned.map_or(f32::MIN, |now| now.floor));
        for (channel, &db) in row.power.iter().enumerate() {
            if !row.slot.users.contains(channel) {
                let high =
                    db > threshold || db.is_finite() && self.carrier.channels.contains(&channel);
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
fn count_powers(histogram: &mut Histogram, row: &Row) {
    let power = &row.power;
    let edge = (power.len() + 4) / 16;
    let last = power.len() - 1;
    let falls = power[0] + 3.0 < power[edge] && power[last] + 3.0 < power[last - edge];
    let inner = if falls { edge..=last - edge } else { 0..=last };
    unused(row)
        .filter(|(channel, _)| inner.contains(channel))
        .for_each(|(_, db)| histogram.add(db));
}

fn quiet(row: &Row, threshold: f32) -> impl Iterator<Item = (usize, f32)> {
    unused(row).filter(move |&(_, db)| db.is_finite() && db <= threshold)
}
