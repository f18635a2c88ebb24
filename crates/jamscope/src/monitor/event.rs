//! What a monitor has to say.

use jamscope_sense::usual::Occupant;

use super::Jammer;
use crate::Note;

/// Something that has become known about a recording.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A jammer is confirmed. Its start lies some slots back.
    Begin(Jammer),
    /// Its policy or its place is revised.
    Update(Jammer),
    /// It has stopped, or the input has. This is the last word on it.
    End {
        /// The jammer.
        jammer: Jammer,
        /// Whether it was still on when the input ended.
        is_open: bool,
    },
    /// A signal belongs to the ordinary band.
    Usual(Occupant),
    /// The recording limits what can be said.
    Note(Note),
}
