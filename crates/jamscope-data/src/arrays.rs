//! Whole traces as arrays.

use jamscope_core::{Slot, class};
use ndarray::{Array2, aview1};

use crate::{Encoder, Encoding, Error, Trace};

impl Encoding {
    /// Encodes a trace from its start, as slots × features.
    ///
    /// # Errors
    /// If there are no slots, or as [`Encoder::encode`].
    pub fn encode(self, slots: &[Slot]) -> Result<Array2<f32>, Error> {
        let channels = slots.first().ok_or(Error::Empty)?.channels();
        let mut encoder = Encoder::new(self, channels)?;
        let mut inputs = Array2::zeros((slots.len(), self.features(channels)));
        for (slot, mut row) in slots.iter().zip(inputs.rows_mut()) {
            row.assign(&aview1(encoder.encode(slot)?));
        }
        Ok(inputs)
    }
}

impl Trace {
    /// The paper's T × (2L + 1) dataset: the users' bits, the jammer's bits, the policy's code.
    ///
    /// # Errors
    /// If a slot has no label, an unobserved cell, or fails [`Slot::check`].
    pub fn to_matrix(&self) -> Result<Array2<u8>, Error> {
        self.check()?;
        let codes = class::codes(&self.classes).ok_or(Error::TooManyClasses)?;
        let channels = self.slots.first().ok_or(Error::Empty)?.channels();
        let mut matrix = Array2::zeros((self.slots.len(), 2 * channels + 1));
        for (t, (slot, label)) in self.slots.iter().zip(&self.labels).enumerate() {
            slot.check(channels)?;
            for column in slot.paper_bits().ok_or(Error::Unobserved(t as u64))? {
                matrix[[t, column]] = 1;
            }
            let class = label.ok_or(Error::Unlabelled(t as u64))?;
            matrix[[t, 2 * channels]] = codes[usize::from(class)];
        }
        Ok(matrix)
    }
}
