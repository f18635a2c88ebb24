//! The part of a recording that is to be read.

use jamscope_core::{Frame, OutOfRange};

use super::frames::Filter;
use super::moment::{Limit, Moment};
use crate::Error;

/// Follows a recording's frames, and picks one unbroken run of them. Both ends are included.
#[derive(Debug, Default)]
pub(super) struct Selection {
    from: Option<Moment>,
    to: Option<Moment>,
    /// Those two in the recording's terms, once there has been a frame to work them out from.
    start: Option<Limit>,
    end: Option<Limit>,
    /// The recording's first slot in words, to explain a selection that is empty.
    first_slot: Option<String>,
    has_begun: bool,
    is_over: bool,
}

impl Selection {
    pub(super) fn new(from: Option<Moment>, to: Option<Moment>) -> Self {
        Self { from, to, ..Self::default() }
    }
}

impl Filter for Selection {
    fn is_over(&self) -> bool {
        self.is_over
    }

    fn takes(&mut self, frame: &Frame) -> Result<bool, Error> {
        self.first_slot.get_or_insert_with(|| match frame.time {
            "" => format!("slot {}", frame.index),
            time => format!("slot {} ({time})", frame.index),
        });
        if let Some(from) = self.from.as_ref().filter(|_| !self.has_begun) {
            let start = self.start.map_or_else(|| from.limit_from(frame), Ok)?;
            self.start = Some(start);
            if !start.is_reached_by(frame) {
                return Ok(false);
            }
        }
        if let Some(to) = &self.to {
            let end = self.end.map_or_else(|| to.limit_from(frame), Ok)?;
            self.end = Some(end);
            if end.is_passed_by(frame) {
                self.is_over = true;
                return Ok(false);
            }
            // Several slots may share a timestamp, so only a number shows that a slot is the last.
            self.is_over = end == Limit::Slot(frame.index);
        }
        self.has_begun = true;
        Ok(true)
    }

    fn why_empty(&self) -> Error {
        let Some(first) = &self.first_slot else { return jamscope_data::Error::Empty.into() };
        let from = self.from.as_ref().map_or("the start".into(), Moment::to_string);
        let to = self.to.as_ref().map_or("the end".into(), Moment::to_string);
        let expected = format!("at least one slot of the recording, which begins at {first}");
        OutOfRange::new("the selection", format!("from {from} to {to}"), expected).into()
    }
}
