//! Why powers cannot be sensed.

use jamscope_core::OutOfRange;

/// Why powers cannot be sensed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    #[error("the slot has readings for {found} channels, where the band has {expected}")]
    OtherBand { found: usize, expected: usize },
    #[error("the frame does not hold powers")]
    NotPowers,
    #[error(
        "every power is from 0 to 1, which does not look like dB; convert, or give a threshold"
    )]
    NotDecibels,
    #[error("the schedule does not line up with the recording: {0}")]
    Schedule(Mismatch),
}

/// How a schedule fails to line up with a recording.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// The network's signal appears before it is due.
    #[error(
        "its transmissions appear one slot earlier than it lists them; number them as the recording does"
    )]
    Late,
    /// It has a slot that the recording lacks.
    #[error("it has slot {slot}, which is not among the recording's, {first} to {last}")]
    Outside {
        /// That slot.
        slot: u64,
        /// The line of the schedule's file that has it.
        line: Option<u64>,
        /// The recording's first slot.
        first: u64,
        /// The recording's last slot.
        last: u64,
    },
}
