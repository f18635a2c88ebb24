//! The slots that a recogniser has in hand, from their inputs to their verdicts.

use jamscope_core::Slot;
use jamscope_data::Encoder;
use jamscope_data::encoding::Encoded;
use jamscope_kernel::Inputs;

use crate::visibility::{Visibility, VisibilityHistory};
use crate::{Error, Model, Verdict, policies};

/// What a recogniser remembers of one link, apart from the network's state.
#[derive(Debug, Clone)]
pub(super) struct Link {
    pub encoder: Encoder,
    history: VisibilityHistory,
}

impl Link {
    pub(super) fn new(model: &Model, channels: usize) -> Result<Self, Error> {
        model.check_band(channels)?;
        let encoder = Encoder::new(model.encoding(), channels)?;
        Ok(Self { encoder, history: VisibilityHistory::new(channels) })
    }

    pub(super) fn reset(&mut self) {
        self.encoder.reset();
        self.history.reset();
    }
}

/// Slots that go through the network together.
#[derive(Debug)]
pub(super) struct Batch {
    classes: Vec<String>,
    /// What the trace must have shown before each class may be named.
    needs: Vec<Visibility>,
    encoded: Encoded,
    visibilities: Vec<Visibility>,
    probabilities: Vec<f32>,
}

impl Batch {
    /// Sets memory aside for so many slots, so that not even the first of them allocates.
    pub(super) fn new(model: &Model, link: &Link, slots: usize) -> Self {
        let classes = model.classes().to_vec();
        Self {
            needs: classes.iter().map(|class| policies::profile(class).needs).collect(),
            encoded: Encoded::with_capacity(&link.encoder, slots),
            visibilities: Vec::with_capacity(slots),
            probabilities: Vec::with_capacity(slots * classes.len()),
            classes,
        }
    }

    pub(super) fn clear(&mut self) {
        self.encoded.clear();
        self.visibilities.clear();
    }

    /// Adds a link's next slot.
    pub(super) fn push(&mut self, link: &mut Link, slot: &Slot) -> Result<(), Error> {
        link.encoder.append(slot, &mut self.encoded)?;
        self.visibilities.push(link.history.push(slot));
        Ok(())
    }

    /// Lets `network` turn the slots' inputs into their probabilities.
    pub(super) fn run(&mut self, network: impl FnOnce(Inputs, &mut [f32])) {
        self.probabilities.resize(self.visibilities.len() * self.classes.len(), 0.0);
        let Encoded { bits, floats } = &self.encoded;
        let inputs = if bits.is_empty() { Inputs::Dense(floats) } else { Inputs::Bits(bits) };
        network(inputs, &mut self.probabilities);
    }

    pub(super) fn len(&self) -> usize {
        self.visibilities.len()
    }

    /// The verdict for one of the slots.
    pub(super) fn verdict(&self, slot: usize) -> Verdict<'_> {
        let classes = self.classes.len();
        let mut verdict =
            Verdict::new(&self.classes, &self.probabilities[slot * classes..][..classes]);
        verdict.class =
            verdict.class.filter(|&class| self.visibilities[slot].meets(self.needs[class]));
        verdict
    }

    pub(super) fn verdicts(&self) -> impl ExactSizeIterator<Item = Verdict<'_>> {
        (0..self.len()).map(|slot| self.verdict(slot))
    }
}

/// A clone keeps the memory that was set aside, so that it does not allocate later either.
impl Clone for Batch {
    fn clone(&self) -> Self {
        fn copy<T: Clone>(values: &Vec<T>) -> Vec<T> {
            let mut copy = Vec::with_capacity(values.capacity());
            copy.extend_from_slice(values);
            copy
        }
        Self {
            classes: self.classes.clone(),
            needs: self.needs.clone(),
            encoded: Encoded { bits: copy(&self.encoded.bits), floats: copy(&self.encoded.floats) },
            visibilities: copy(&self.visibilities),
            probabilities: copy(&self.probabilities),
        }
    }
}
