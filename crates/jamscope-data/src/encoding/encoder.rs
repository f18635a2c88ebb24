//! Any encoding, slot by slot.

use jamscope_core::{ChannelPlan, Slot};

use super::{Encoding, Relational};
use crate::Error;

/// Follows one band, and encodes each slot.
#[derive(Debug, Clone)]
pub struct Encoder {
    encoding: Encoding,
    channels: usize,
    slots: u64,
    state: State,
}

#[derive(Debug, Clone)]
enum State {
    /// The last slot's bits, as floats.
    Paper(Vec<f32>),
    Relational(Box<Relational>),
}

impl State {
    fn new(encoding: Encoding, channels: usize) -> Self {
        match encoding {
            Encoding::Paper => Self::Paper(vec![0.0; encoding.features(channels)]),
            Encoding::Relational => Self::Relational(Box::new(Relational::new(channels))),
        }
    }
}

/// The inputs of several slots, one after another, in the form that is fastest for the kernel.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encoded {
    /// Inputs that are all 0 or 1, as bits. Each input starts a new word.
    pub bits: Vec<u64>,
    /// Any other inputs. An encoding fills either this or `bits`.
    pub floats: Vec<f32>,
}

impl Encoded {
    /// No inputs yet, but with memory set aside for those of `slots` slots from this encoder.
    pub fn with_capacity(encoder: &Encoder, slots: usize) -> Self {
        let features = encoder.encoding.features(encoder.channels);
        let mut encoded = Self::default();
        match encoder.state {
            State::Paper(_) => encoded.bits.reserve(slots * features.div_ceil(64)),
            State::Relational(_) => encoded.floats.reserve(slots * features),
        }
        encoded
    }

    /// Takes every input out, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.bits.clear();
        self.floats.clear();
    }
}

impl Encoder {
    /// Starts on a band of `channels`.
    ///
    /// # Errors
    /// If that number is out of range.
    pub fn new(encoding: Encoding, channels: usize) -> Result<Self, Error> {
        ChannelPlan::check_size(channels)?;
        Ok(Self { encoding, channels, slots: 0, state: State::new(encoding, channels) })
    }

    /// Forgets every slot so far.
    pub fn reset(&mut self) {
        self.slots = 0;
        self.state = State::new(self.encoding, self.channels);
    }

    /// Checks that these could be the next slots, so that encoding them cannot fail halfway.
    ///
    /// # Errors
    /// As [`Encoding::check`].
    #[inline]
    pub fn check<'a>(&self, slots: impl IntoIterator<Item = &'a Slot>) -> Result<(), Error> {
        let mut numbered = slots.into_iter().zip(self.slots..);
        numbered.try_for_each(|(slot, index)| self.encoding.check(slot, self.channels, index))
    }

    /// The input for the next slot.
    ///
    /// # Errors
    /// As [`Encoding::check`]. The encoder is then as it was.
    pub fn encode(&mut self, slot: &Slot) -> Result<&[f32], Error> {
        let input = match &mut self.state {
            State::Paper(input) => {
                let ones = paper_bits(slot, self.channels, self.slots)?;
                input.fill(0.0);
                ones.for_each(|bit| input[bit] = 1.0);
                input
            }
            State::Relational(relational) => &relational.encode(slot)?[..],
        };
        self.slots += 1;
        Ok(input)
    }

    /// Adds the input for the next slot to `encoded`.
    ///
    /// # Errors
    /// As [`Self::encode`].
    #[inline]
    pub fn append(&mut self, slot: &Slot, encoded: &mut Encoded) -> Result<(), Error> {
        match &mut self.state {
            State::Paper(input) => {
                let ones = paper_bits(slot, self.channels, self.slots)?;
                let start = encoded.bits.len();
                encoded.bits.resize(start + input.len().div_ceil(64), 0);
                ones.for_each(|bit| encoded.bits[start + bit / 64] |= 1 << (bit % 64));
            }
            State::Relational(relational) => {
                encoded.floats.extend_from_slice(relational.encode(slot)?);
            }
        }
        self.slots += 1;
        Ok(())
    }
}

#[inline]
fn paper_bits(
    slot: &Slot,
    channels: usize,
    index: u64,
) -> Result<impl Iterator<Item = usize>, Error> {
    slot.check(channels)?;
    slot.paper_bits().ok_or(Error::Unobserved(index))
}
