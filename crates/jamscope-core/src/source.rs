//! Where frames come from.

use crate::{ChannelPlan, Frame};

/// Whatever stops a source from giving its next frame.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// What all the frames of a source hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// The power in each channel.
    Powers,
    /// Which channels were jammed.
    JammerBits,
    /// Which channels were jammed, and which the network used.
    UserAndJammerBits,
}

/// Gives the frames of a recording in order: a file, a radio, or an array in memory.
///
/// ```
/// use jamscope_core::{ChannelPlan, Content, Frame, FrameSource, SourceError};
///
/// /// Slots of powers in dB, one after another.
/// struct Array {
///     plan: ChannelPlan,
///     powers: Vec<f32>,
///     taken: usize,
/// }
///
/// impl FrameSource for Array {
///     fn plan(&self) -> &ChannelPlan {
///         &self.plan
///     }
///
///     fn content(&self) -> Content {
///         Content::Powers
///     }
///
///     fn next_frame(&mut self) -> Result<Option<Frame<'_>>, SourceError> {
///         let index = self.taken;
///         self.taken += 1;
///         let slot = self.powers.chunks(self.plan.channels()).nth(index);
///         Ok(slot.map(|db| Frame::of_powers(index as u64, db)))
///     }
/// }
///
/// let mut array = Array { plan: ChannelPlan::numbered(2)?, powers: vec![-90.0, -50.0], taken: 0 };
/// assert!(array.next_frame()?.is_some() && array.next_frame()?.is_none());
/// # Ok::<(), SourceError>(())
/// ```
pub trait FrameSource {
    /// The channels that every frame covers.
    fn plan(&self) -> &ChannelPlan;

    /// What every frame holds.
    fn content(&self) -> Content;

    /// The next frame, or `None` after the last.
    ///
    /// # Errors
    /// If the source fails, or its next frame is malformed.
    fn next_frame(&mut self) -> Result<Option<Frame<'_>>, SourceError>;

    /// Whether the next frame may have to be waited for. A source that is not live may be read
    /// ahead in batches, which is faster.
    fn is_live(&self) -> bool {
        true
    }

    /// What kind of source it is, in words that fit in a sentence, such as "a sweep log".
    fn description(&self) -> &'static str {
        "a recording"
    }

    /// How many lines of text it has passed over so far, for not being part of a frame.
    fn skipped_lines(&self) -> u64 {
        0
    }
}

/// Lets a source be chosen at run time, or be lent to a reader and used again afterwards.
macro_rules! forward {
    ($($pointer:ty),*) => {$(
        impl<S: FrameSource + ?Sized> FrameSource for $pointer {
            fn plan(&self) -> &ChannelPlan {
                S::plan(self)
            }

            fn content(&self) -> Content {
                S::content(self)
            }

            fn next_frame(&mut self) -> Result<Option<Frame<'_>>, SourceError> {
                S::next_frame(self)
            }

            fn is_live(&self) -> bool {
                S::is_live(self)
            }

            fn description(&self) -> &'static str {
                S::description(self)
            }

            fn skipped_lines(&self) -> u64 {
                S::skipped_lines(self)
            }
        }
    )*};
}

forward!(Box<S>, &mut S);
