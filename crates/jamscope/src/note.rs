//! What a recording could not show, or may have shown wrongly.

use std::fmt;
use std::ops::RangeInclusive;

use jamscope_core::ChannelSet;

use crate::{Episodes, Stamp};

/// The bands that the built-in model was trained on.
pub(crate) const TRAINED_BANDS: RangeInclusive<usize> = 6..=256;

/// Something that limits what can be said about a recording. It prints as whole sentences.
#[derive(Debug, Clone, PartialEq)]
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
    /// The recording's clock jumps, so slots are missing.
    Outage {
        /// The last slot before the gap.
        before: Stamp,
        /// The first slot after it.
        after: Stamp,
        /// The time between the two.
        seconds: f64,
    },
    /// The receiver gave nothing usable. It is said once as that begins, and again if it ends.
    NoReadings {
        /// The first such slot.
        first: Stamp,
        /// The last, once readings have come back.
        last: Option<Stamp>,
    },
    /// Some channels hardly ever have a reading, as when a strong signal overloads the receiver.
    UnreadChannels {
        /// Those channels.
        channels: ChannelSet,
    },
    /// The whole band moved, and that was not taken for a jammer's beginning.
    BandShifted {
        /// How far, in dB; upward if positive.
        db: f32,
        /// The first slot at the new level.
        at: Stamp,
    },
    /// Lines of a sweep log were passed over, such as status messages.
    SkippedLines {
        /// How many.
        lines: u64,
    },
}

impl Note {
    /// A name for its kind that programs can rely on.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::FaintCarrier => "faint-carrier",
            Self::FloorFell { .. } => "floor-fell",
            Self::TooShort { .. } => "too-short",
            Self::NothingStandsOut => "nothing-stands-out",
            Self::NoSchedule => "no-schedule",
            Self::NoUsers => "no-users",
            Self::PartialSchedule { .. } => "partial-schedule",
            Self::OwnChannelsUnobserved => "own-channels-unobserved",
            Self::Gaps => "gaps",
            Self::UntrainedBand { .. } => "untrained-band",
            Self::Outage { .. } => "outage",
            Self::NoReadings { .. } => "no-readings",
            Self::UnreadChannels { .. } => "unread-channels",
            Self::BandShifted { .. } => "band-shifted",
            Self::SkippedLines { .. } => "skipped-lines",
        }
    }
}

/// A slot's number, and its time if it has one.
fn when(stamp: &Stamp) -> String {
    let time = if stamp.time.is_empty() { String::new() } else { format!(" ({})", stamp.time) };
    format!("slot {}{time}", stamp.index)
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
            Self::Outage { before, after, seconds } => write!(
                f,
                "Nothing was recorded for {seconds:.0} s, between {} and {}.",
                when(before),
                when(after)
            ),
            Self::NoReadings { first, last: None } => write!(
                f,
                "There is no usable reading from {} on. The receiver may be dead, and the verdict is unknown.",
                when(first)
            ),
            Self::NoReadings { first, last: Some(last) } => {
                write!(f, "There was no usable reading from {} to {}.", when(first), when(last))
            }
            Self::UnreadChannels { channels } => write!(
                f,
                "On {} of the channels there is hardly ever a reading. A strong signal may be overloading the receiver there.",
                channels.len()
            ),
            Self::BandShifted { db, at } if *db < 0.0 => write!(
                f,
                "The whole band fell by {:.0} dB at {}. Either the receiver's gain changed, or the whole band was jammed until then.",
                -db,
                when(at)
            ),
            Self::BandShifted { db, at } => write!(
                f,
                "The whole band rose by {db:.0} dB at {}, which was taken for a change in the receiver's gain.",
                when(at)
            ),
            Self::SkippedLines { lines } => {
                write!(f, "Lines were skipped for not being whole rows of a sweep: {lines}.")
            }
        }
    }
}
