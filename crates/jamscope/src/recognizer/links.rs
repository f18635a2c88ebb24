//! The recogniser for many links at once.

use jamscope_core::{OutOfRange, Slot};
use jamscope_kernel::{Inputs, Links, Window};

use super::batch::{Batch, Link};
use crate::{Error, Memory, Model, Verdict};

/// A link takes from 2 to 60 kB, so this many still fit in a workstation's memory.
const MAX_LINKS: usize = 1 << 16;

/// Follows many links at once, each with its own past. That is faster than a
/// [`Recognizer`](crate::Recognizer) for each, and gives the same verdicts but for rounding.
///
/// ```
/// use jamscope::{LinkRecognizer, Model, Slot};
///
/// let mut recognizer = LinkRecognizer::new(Model::builtin(), 12, 2)?;
/// let mut slots = [Slot::quiet(12), Slot::quiet(12)];
/// slots[1].set_sensed(4, Some(true));
/// for _ in 0..20 {
///     recognizer.observe(&slots)?.for_each(drop);
/// }
/// assert!(recognizer.observe(&slots)?.map(|verdict| verdict.policy()).eq(["idle", "combat"]));
///
/// recognizer.reset_link(1); // another link takes its place
/// # Ok::<(), jamscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LinkRecognizer {
    links: Vec<Link>,
    runner: Runner,
    batch: Batch,
}

#[derive(Debug, Clone)]
enum Runner {
    Links(Box<Links>),
    /// One for each link. A window's overlapping states fill the kernel's tiles by themselves.
    Windows(Vec<Window>),
}

impl LinkRecognizer {
    /// Starts so many `links`, each on a band of `channels`.
    ///
    /// # Errors
    /// As [`Recognizer::new`](crate::Recognizer::new), or if there are no links or over 65,536.
    pub fn new(model: &Model, channels: usize, links: usize) -> Result<Self, Error> {
        OutOfRange::check("links", &links, 1..=MAX_LINKS)?;
        let link = Link::new(model, channels)?;
        let runner = match model.memory() {
            Memory::Carried => Runner::Links(Box::new(Links::new(model.network(), links))),
            Memory::Window(len) => Runner::Windows(vec![Window::new(model.network(), len)?; links]),
        };
        Ok(Self { batch: Batch::new(model, &link, links), links: vec![link; links], runner })
    }

    /// The number of links.
    pub fn links(&self) -> usize {
        self.links.len()
    }

    /// Forgets every slot so far, on every link.
    pub fn reset(&mut self) {
        (0..self.links.len()).for_each(|link| self.reset_link(link));
    }

    /// Forgets every slot so far on one link, and leaves the others as they are.
    ///
    /// # Panics
    /// If there is no such link.
    pub fn reset_link(&mut self, link: usize) {
        self.links[link].reset();
        match &mut self.runner {
            Runner::Links(links) => links.reset_link(link),
            Runner::Windows(windows) => windows[link].reset(),
        }
    }

    /// Takes the next slot of every link, in order, and gives a verdict for each. It does not
    /// allocate. For a link that has nothing to report, pass a slot in which nothing is observed.
    ///
    /// # Errors
    /// If there is not one slot for each link, or as [`Recognizer::observe`](crate::Recognizer::observe).
    /// Every link is then as it was.
    pub fn observe<'s>(
        &mut self,
        slots: impl IntoIterator<Item = &'s Slot, IntoIter: Clone>,
    ) -> Result<impl ExactSizeIterator<Item = Verdict<'_>>, Error> {
        let slots = slots.into_iter();
        let count = slots.clone().count();
        if count != self.links.len() {
            return Err(Error::LinkCount { slots: count, links: self.links.len() });
        }
        for (link, slot) in self.links.iter().zip(slots.clone()) {
            link.encoder.check([slot])?;
        }
        self.batch.clear();
        for (link, slot) in self.links.iter_mut().zip(slots) {
            self.batch.push(link, slot)?;
        }
        self.batch.run(|inputs, probabilities| match &mut self.runner {
            Runner::Links(links) => links.run(inputs, probabilities),
            Runner::Windows(windows) => {
                let outputs = probabilities.chunks_mut(probabilities.len() / count);
                for (link, (window, output)) in windows.iter_mut().zip(outputs).enumerate() {
                    window.run(row_of(inputs, link, count), output);
                }
            }
        });
        Ok(self.batch.verdicts())
    }
}

/// One of the `rows` that the inputs hold.
fn row_of(inputs: Inputs, row: usize, rows: usize) -> Inputs {
    let span = |len: usize| len / rows * row..len / rows * (row + 1);
    match inputs {
        Inputs::Bits(words) => Inputs::Bits(&words[span(words.len())]),
        Inputs::Dense(values) => Inputs::Dense(&values[span(values.len())]),
    }
}
