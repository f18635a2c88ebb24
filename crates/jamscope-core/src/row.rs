//! One time slot of a recording, once it is known which channels were jammed.

use crate::{Frame, Slot};

/// One time slot of a recording, once it is known which channels were jammed.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// What was used and jammed.
    pub slot: Slot,
    /// The recording's own number for the slot, or else its count from 0.
    pub index: u64,
    /// The recording's own timestamp; empty if it has none.
    pub time: String,
    /// That time as seconds from any fixed moment, if it could be understood.
    pub seconds: Option<f64>,
    /// The name of the jammer's true policy; empty if it is not known.
    pub policy: String,
    /// Each channel's power in dB, NaN if unobserved; empty if the recording holds bits.
    pub power: Vec<f32>,
    /// The line of the text file that it came from, for error messages.
    pub line: Option<u64>,
}

impl Row {
    /// A row with a quiet slot and nothing else. Panics as [`Slot::quiet`] does.
    pub fn new(channels: usize) -> Self {
        Self {
            slot: Slot::quiet(channels),
            index: 0,
            time: String::new(),
            seconds: None,
            policy: String::new(),
            power: Vec::new(),
            line: None,
        }
    }

    /// Copies everything but the readings from a frame.
    #[inline]
    pub fn copy_labels_from(&mut self, frame: &Frame) {
        self.index = frame.index;
        self.seconds = frame.seconds;
        self.line = frame.line;
        for (text, new) in [(&mut self.time, frame.time), (&mut self.policy, frame.policy)] {
            text.clear();
            // Most recordings lack one or both, and copying nothing still costs a call.
            if !new.is_empty() {
                text.push_str(new);
            }
        }
    }
}

impl Clone for Row {
    fn clone(&self) -> Self {
        let mut row = Self::new(self.slot.channels());
        row.clone_from(self);
        row
    }

    /// Reuses this row's memory.
    fn clone_from(&mut self, source: &Self) {
        self.slot.clone_from(&source.slot);
        self.index = source.index;
        self.time.clone_from(&source.time);
        self.policy.clone_from(&source.policy);
        self.power.clone_from(&source.power);
        self.seconds = source.seconds;
        self.line = source.line;
    }
}
