//! Outages, and a receiver that gives no readings.

use jamscope_core::{ChannelSet, Row};

use super::Event;
use crate::{Note, Stamp};

/// A gap is an outage if it is this many times the usual interval, and at least this many seconds,
/// since clocks in logs tick in whole seconds.
const OUTAGE_INTERVALS: f64 = 5.0;
const OUTAGE_SECONDS: f64 = 3.0;
/// Fewer slots in a row without a reading are lost slots, and not a dead receiver.
const DEAD_SLOTS: u64 = 10;
/// A channel is unread if it has no reading in this share of the slots that have any.
const UNREAD: f64 = 0.9;
/// The slot at which unread channels are first named.
const REVIEW_AT: u64 = 64;

/// Watches a recording's times and readings, and makes notes of what is missing.
#[derive(Debug, Clone)]
pub(super) struct Faults {
    slots: u64,
    last: Stamp,
    last_seconds: Option<f64>,
    /// The time between slots so far, leaving out outages, and how many such steps there were.
    seconds: f64,
    intervals: u64,
    /// The first of the slots in a row that have had no reading.
    dead_since: Option<Stamp>,
    live_slots: u64,
    /// For each channel, the live slots in which it had no reading.
    unread: Vec<u64>,
    named: ChannelSet,
}

impl Faults {
    /// Starts on a band, whose `ignored` channels get no note.
    pub(super) fn new(ignored: ChannelSet) -> Self {
        Self {
            slots: 0,
            last: Stamp::default(),
            last_seconds: None,
            seconds: 0.0,
            intervals: 0,
            dead_since: None,
            live_slots: 0,
            unread: vec![0; ignored.band()],
            named: ignored,
        }
    }

    /// The mean length of a slot in seconds, if the recording's times show it.
    pub(super) fn slot_seconds(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.seconds / self.intervals as f64)
    }

    pub(super) fn push(&mut self, row: &Row, events: &mut Vec<Event>) {
        let stamp = || {
            let mut stamp = Stamp::default();
            stamp.copy_from(row, self.slots);
            stamp
        };
        // A clock that steps back tells nothing.
        let gap = row
            .seconds
            .zip(self.last_seconds)
            .map(|(now, last)| now - last)
            .filter(|gap| *gap >= 0.0);
        if let Some(seconds) = gap {
            let least = (OUTAGE_INTERVALS * self.slot_seconds().unwrap_or(0.0)).max(OUTAGE_SECONDS);
            if self.intervals >= 2 && seconds > least {
                events.push(Event::Note(Note::Outage {
                    before: self.last.clone(),
                    after: stamp(),
                    seconds,
                }));
            } else {
                self.seconds += seconds;
                self.intervals += 1;
            }
        }

        if has_reading(row) {
            let dead =
                self.dead_since.take().filter(|first| self.slots - first.position >= DEAD_SLOTS);
            let note =
                |first| Event::Note(Note::NoReadings { first, last: Some(self.last.clone()) });
            events.extend(dead.map(note));
            self.live_slots += 1;
            self.unread
                .iter_mut()
                .zip(&row.power)
                .for_each(|(count, db)| *count += u64::from(db.is_nan()));
        } else {
            let first = self.dead_since.get_or_insert_with(stamp);
            if self.slots + 1 - first.position == DEAD_SLOTS {
                events.push(Event::Note(Note::NoReadings { first: first.clone(), last: None }));
            }
        }
        self.last.copy_from(row, self.slots);
        self.last_seconds = row.seconds.or(self.last_seconds);
        self.slots += 1;
        if self.slots == REVIEW_AT {
            self.name_unread(events);
        }
    }

    pub(super) fn finish(&mut self, events: &mut Vec<Event>) {
        if self.live_slots == 0 && self.slots < DEAD_SLOTS {
            events.extend(
                self.dead_since
                    .take()
                    .map(|first| Event::Note(Note::NoReadings { first, last: None })),
            );
        }
        self.name_unread(events);
    }

    fn name_unread(&mut self, events: &mut Vec<Event>) {
        let is_unread =
            |&channel: &usize| self.unread[channel] as f64 > UNREAD * self.live_slots as f64;
        let mut channels =
            ChannelSet::of(self.unread.len(), (0..self.unread.len()).filter(is_unread));
        channels -= &self.named;
        self.named |= &channels;
        if !channels.is_empty() {
            events.push(Event::Note(Note::UnreadChannels { channels }));
        }
    }
}

/// Whether a row has anything usable. A power of minus infinity everywhere is a dead receiver's.
pub(super) fn has_reading(row: &Row) -> bool {
    !row.slot.observed.is_empty()
        && (row.power.is_empty() || row.power.iter().any(|db| db.is_finite()))
}
