//! How a progress callback cancels training.

use std::ops::ControlFlow;

/// What a progress callback may return: `()` to carry on always, or a [`ControlFlow`], whose
/// `Break` cancels training.
pub trait ProgressControl {
    /// Whether training should stop.
    fn cancels(self) -> bool;
}

impl ProgressControl for () {
    fn cancels(self) -> bool {
        false
    }
}

impl<B> ProgressControl for ControlFlow<B> {
    fn cancels(self) -> bool {
        self.is_break()
    }
}
