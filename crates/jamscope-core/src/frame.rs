//! One time slot of a recording, before anything is decided about it.

use crate::{ChannelSet, Slot};

/// What was recorded in one time slot. It borrows from its source, so making one copies nothing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The recording's own number for the slot, or else its count from 0.
    pub index: u64,
    /// The recording's own timestamp; empty if it has none.
    pub time: &'a str,
    /// That time as seconds from any fixed moment, if it could be understood.
    pub seconds: Option<f64>,
    /// The name of the jammer's true policy; empty if it is not known.
    pub policy: &'a str,
    /// The line of the text file that it came from, for error messages.
    pub line: Option<u64>,
    /// What was measured.
    pub readings: Readings<'a>,
}

/// What was measured in one time slot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Readings<'a> {
    /// Channels that the recording itself marks as used, jammed or free.
    Bits(&'a Slot),
    /// The power in each channel.
    Powers {
        /// One value in dB for each channel, or NaN where there was no reading.
        db: &'a [f32],
        /// Channels that were only partly measured, so that their true power may be higher.
        partial: Option<&'a ChannelSet>,
    },
}

impl<'a> Frame<'a> {
    /// A frame with no timestamp and no known policy.
    #[inline]
    pub fn new(index: u64, readings: Readings<'a>) -> Self {
        Self { index, time: "", seconds: None, policy: "", line: None, readings }
    }

    /// A frame of powers in dB, one for each channel. NaN means that there was no reading.
    #[inline]
    pub fn of_powers(index: u64, db: &'a [f32]) -> Self {
        Self::new(index, Readings::Powers { db, partial: None })
    }

    /// The same frame, with a timestamp.
    #[must_use]
    #[inline]
    pub fn with_time(self, time: &'a str) -> Self {
        Self { time, ..self }
    }

    /// The same frame, with its time as seconds from any fixed moment.
    #[must_use]
    #[inline]
    pub fn with_seconds(self, seconds: Option<f64>) -> Self {
        Self { seconds, ..self }
    }

    /// The same frame, labelled with the jammer's true policy.
    #[must_use]
    #[inline]
    pub fn with_policy(self, policy: &'a str) -> Self {
        Self { policy, ..self }
    }

    /// The same frame, with the line of the text file that it came from.
    #[must_use]
    #[inline]
    pub fn with_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}
