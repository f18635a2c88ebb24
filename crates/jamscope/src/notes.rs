//! Finding the notes that apply to a whole recording.

use std::ops::RangeInclusive;

use jamscope_core::Row;
use jamscope_sense::Levels;

use crate::note::TRAINED_BANDS;
use crate::reader::Header;
use crate::{Episodes, Model, Note, Verdict};

/// The fall of the floor, in dB, that could have hidden a jammer: the threshold is never nearer.
const FLOOR_FALL: f32 = 6.0;
/// A schedule may leave out this many slots, or a twentieth of the recording, at its two ends.
const UNSCHEDULED_SLOTS: u64 = 50;

/// Follows a recording and its verdicts, and lists the [`Note`]s that apply to it.
///
/// ```
/// use jamscope::data::{Header, Row};
/// use jamscope::{ChannelPlan, Content, Model, Note, Notes, Recognizer};
///
/// let header = Header::new(ChannelPlan::numbered(12)?, Content::JammerBits);
/// let mut notes = Notes::new(Model::builtin(), &header);
/// let row = Row::new(12);
/// notes.push(&row, &Recognizer::new(Model::builtin(), 12)?.observe(&row.slot)?);
/// assert_eq!(notes.list(None), [Note::TooShort { slots: 1 }, Note::NoUsers]);
/// # Ok::<(), jamscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Notes {
    header: Header,
    is_builtin: bool,
    slots: u64,
    idle_slots: u64,
    /// From the first slot in which the network transmitted to the last, counted from 0.
    sending: Option<RangeInclusive<u64>>,
    own_channels_observed: bool,
    last_index: Option<u64>,
    /// How often the index rose by one, and how often by more.
    steps: u64,
    jumps: u64,
}

impl Notes {
    /// Starts on a recording that this model will read.
    pub fn new(model: &Model, header: &Header) -> Self {
        Self {
            header: header.clone(),
            is_builtin: model.weights() == Model::builtin().weights(),
            slots: 0,
            idle_slots: 0,
            sending: None,
            own_channels_observed: false,
            last_index: None,
            steps: 0,
            jumps: 0,
        }
    }

    /// Takes the next slot.
    pub fn push(&mut self, row: &Row, verdict: &Verdict) {
        if !row.slot.users.is_empty() {
            let first = self.sending.as_ref().map_or(self.slots, |sending| *sending.start());
            self.sending = Some(first..=self.slots);
            self.own_channels_observed = self.own_channels_observed
                || row.slot.users.iter().any(|channel| row.slot.observed.contains(channel));
        }
        let last = self.last_index.replace(row.index);
        let rise = last.map_or(0, |last| row.index.saturating_sub(last));
        self.steps += u64::from(rise == 1);
        self.jumps += u64::from(rise > 1);
        self.idle_slots += u64::from(verdict.is_idle());
        self.slots += 1;
    }

    /// The notes on the slots so far. `levels` are the sensor's, if the recording holds powers.
    pub fn list(&self, levels: Option<Levels>) -> Vec<Note> {
        let Header { has_power, has_users, .. } = self.header;
        let channels = self.header.plan.channels();
        let fall = levels.map_or(0.0, |levels| levels.highest_floor - levels.floor);
        let scheduled = self.sending.as_ref().map(|sending| sending.end() - sending.start() + 1);
        let unscheduled = scheduled.map_or(0, |scheduled| self.slots - scheduled);
        [
            levels.is_some_and(|levels| levels.faint_carrier).then_some(Note::FaintCarrier),
            (fall > FLOOR_FALL).then_some(Note::FloorFell { db: fall }),
            (self.slots < 2 * Episodes::SETTLED as u64)
                .then_some(Note::TooShort { slots: self.slots }),
            (levels.is_some() && 10 * self.idle_slots > 9 * self.slots)
                .then_some(Note::NothingStandsOut),
            (!has_users).then_some(if has_power { Note::NoSchedule } else { Note::NoUsers }),
            (has_power && unscheduled >= UNSCHEDULED_SLOTS.max(self.slots / 20))
                .then_some(Note::PartialSchedule { slots: unscheduled }),
            (self.sending.is_some() && !self.own_channels_observed)
                .then_some(Note::OwnChannelsUnobserved),
            // Numbers that never rise by one are another kind of stamp, such as milliseconds.
            (self.steps > 0 && self.jumps > 0).then_some(Note::Gaps),
            (self.is_builtin && !TRAINED_BANDS.contains(&channels))
                .then_some(Note::UntrainedBand { channels }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
