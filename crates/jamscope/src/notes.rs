//! What a recording could not show, or may have shown wrongly.

use std::fmt;
use std::ops::RangeInclusive;

use jamscope_core::Row;
use jamscope_sense::Levels;

use crate::reader::Header;
use crate::{Episodes, Model, Verdict};

/// The bands that the built-in model was trained on.
const TRAINED_BANDS: RangeInclusive<usize> = 6..=256;
/// The fall of the floor, in dB, that could have hidden a jammer: the threshold is never nearer.
const FLOOR_FALL: f32 = 6.0;
/// A schedule may leave out this many slots, or a twentieth of the recording, at its two ends.
const UNSCHEDULED_SLOTS: u64 = 50;

/// Something that limits what can be said about a recording. It prints as whole sentences.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// A wide, steady carrier below the threshold counted as jamming.
    FaintCarrier,
    /// The floor fell, so earlier slots may have been jammed across the band.
    FloorFell {
        /// How far, in dB.
        db: f32,
    },
    /// There are too few slots for a policy to show.
    TooShort {
        /// How many there are.
        slots: u64,
    },
    /// Nearly all of a recording of power is idle, as it would be if it were jammed evenly.
    NothingStandsOut,
    /// A recording of power has no schedule, so the network's own channels are not known.
    NoSchedule,
    /// A recording of bits does not have the network's own channels.
    NoUsers,
    /// The schedule begins late or ends early.
    PartialSchedule {
        /// How many slots lie before or after it.
        slots: u64,
    },
    /// No channel was ever observed while the network was using it.
    OwnChannelsUnobserved,
    /// The slots' numbers have gaps.
    Gaps,
    /// The built-in model was not trained on a band of this size.
    UntrainedBand {
        /// The band's size.
        channels: usize,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FaintCarrier => f.write_str(
                "A wide, steady carrier below the threshold also counted as jamming. A receiver \
                 whose gain peaks in the middle of the band looks the same.",
            ),
            Self::FloorFell { db } => write!(
                f,
                "The floor was once {db:.0} dB higher. The slots from that time may have been \
                 jammed across the band."
            ),
            Self::TooShort { .. } => write!(
                f,
                "The recording is too short to judge: a policy can take {} slots to show.",
                2 * Episodes::SETTLED
            ),
            Self::NothingStandsOut => f.write_str(
                "Little or nothing stands out from the floor. A band that is jammed evenly and \
                 throughout looks the same.",
            ),
            Self::NoSchedule => f.write_str(
                "Without a schedule, reactive policies could not be checked, and the network's \
                 own traffic counts as interference.",
            ),
            Self::NoUsers => {
                f.write_str("Without user columns, reactive policies could not be checked.")
            }
            Self::PartialSchedule { slots } => write!(
                f,
                "The schedule covers only part of the recording. In the other {slots} slots, any \
                 traffic of the network's own counts as interference."
            ),
            Self::OwnChannelsUnobserved => f.write_str(
                "The network's own channels were never observed, so a fast reactive jammer would \
                 not show, and a quiet band is unknown. A schedule that says which packets were \
                 delivered would tell.",
            ),
            Self::Gaps => f.write_str(
                "The slots' numbers have gaps, which were closed up and may blur a pattern. Write \
                 a lost slot as a row with its number and no cells.",
            ),
            Self::UntrainedBand { channels } => write!(
                f,
                "The built-in model was trained on {} to {} channels, and this band has {channels}.",
                TRAINED_BANDS.start(),
                TRAINED_BANDS.end()
            ),
        }
    }
}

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
