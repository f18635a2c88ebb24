//! The recogniser for one band.

use jamscope_core::Slot;
use jamscope_kernel::{Stream, Window};

use super::batch::{Batch, Link};
use crate::{Error, Memory, Model, Verdict};

/// Follows one band, and gives a verdict for each slot.
///
/// ```
/// use jamscope::{Model, Recognizer, Slot};
///
/// let mut recognizer = Recognizer::new(Model::builtin(), 12)?;
/// for time in 0..20 {
///     let mut slot = Slot::quiet(12);
///     slot.set_sensed(time % 12, Some(true));
///     recognizer.observe(&slot)?;
/// }
/// assert_eq!(recognizer.verdict().unwrap().policy(), "sweeping");
/// # Ok::<(), jamscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Recognizer {
    link: Link,
    runner: Runner,
    batch: Batch,
}

#[derive(Debug, Clone)]
enum Runner {
    Stream(Stream),
    Window(Window),
}

impl Recognizer {
    /// Starts on a band of `channels`.
    ///
    /// # Errors
    /// If the model is tied to another number of channels, or the number is out of range.
    pub fn new(model: &Model, channels: usize) -> Result<Self, Error> {
        let link = Link::new(model, channels)?;
        let runner = match model.memory() {
            Memory::Carried => Runner::Stream(Stream::new(model.network())),
            Memory::Window(len) => Runner::Window(Window::new(model.network(), len)?),
        };
        Ok(Self { batch: Batch::new(model, &link, 1), link, runner })
    }

    /// Forgets every slot so far, as if it were new.
    pub fn reset(&mut self) {
        self.link.reset();
        self.batch.clear();
        match &mut self.runner {
            Runner::Stream(stream) => stream.reset(),
            Runner::Window(window) => window.reset(),
        }
    }

    /// Takes the next slot, without allocating.
    ///
    /// # Errors
    /// If the slot fails [`Slot::check`], or the model has the paper's encoding and a cell is
    /// unobserved. The recogniser is then as it was.
    pub fn observe(&mut self, slot: &Slot) -> Result<Verdict<'_>, Error> {
        self.run([slot])?;
        Ok(self.batch.verdict(0))
    }

    /// Takes the next slots all at once, which is faster. With the `parallel` feature, a model that
    /// reads windows shares them among rayon's threads.
    ///
    /// # Errors
    /// As [`Self::observe`].
    pub fn observe_all<'s>(
        &mut self,
        slots: impl IntoIterator<Item = &'s Slot, IntoIter: Clone>,
    ) -> Result<impl ExactSizeIterator<Item = Verdict<'_>>, Error> {
        self.run(slots)?;
        Ok(self.batch.verdicts())
    }

    /// The last verdict that was given, if the last call gave one.
    pub fn verdict(&self) -> Option<Verdict<'_>> {
        self.batch.len().checked_sub(1).map(|last| self.batch.verdict(last))
    }

    fn run<'s>(
        &mut self,
        slots: impl IntoIterator<Item = &'s Slot, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let slots = slots.into_iter();
        self.link.encoder.check(slots.clone())?;
        self.batch.clear();
        for slot in slots {
            self.batch.push(&mut self.link, slot)?;
        }
        self.batch.run(|inputs, probabilities| match &mut self.runner {
            Runner::Stream(stream) => stream.run(inputs, probabilities),
            #[cfg(feature = "parallel")]
            Runner::Window(window) => window.par_run(inputs, probabilities),
            #[cfg(not(feature = "parallel"))]
            Runner::Window(window) => window.run(inputs, probabilities),
        });
        Ok(())
    }
}
