//! The frames that a reader takes from its source.

use jamscope_core::{Frame, FrameSource};

use crate::Error;

/// Picks some of a recording's frames.
pub(super) trait Filter {
    /// Whether the recording's next frame is wanted.
    fn takes(&mut self, frame: &Frame) -> Result<bool, Error>;

    /// Whether no later frame is wanted, so that none need be waited for.
    fn is_over(&self) -> bool;

    /// Why it has taken no frame.
    fn why_empty(&self) -> Error;
}

/// A source, and the filter that its frames must pass, if any.
pub(super) struct Frames<'a> {
    pub source: Box<dyn FrameSource + Send + 'a>,
    pub filter: Option<Box<dyn Filter + Send>>,
}

impl Frames<'_> {
    /// Lends the next frame to `work`, unless there is none. A frame borrows from the source, so a
    /// loop that skips some could not return one.
    #[inline]
    pub(super) fn with_next<T>(
        &mut self,
        work: impl FnOnce(&Frame) -> T,
    ) -> Result<Option<T>, Error> {
        while !self.filter.as_ref().is_some_and(|filter| filter.is_over()) {
            let Some(frame) = self.source.next_frame().map_err(Error::from_source)? else { break };
            if self.filter.as_mut().map_or(Ok(true), |filter| filter.takes(&frame))? {
                return Ok(Some(work(&frame)));
            }
        }
        Ok(None)
    }

    /// Why there was no frame at all.
    pub(super) fn why_empty(&self) -> Error {
        self.filter.as_ref().map_or(jamscope_data::Error::Empty.into(), |filter| filter.why_empty())
    }
}
