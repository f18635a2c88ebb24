//! From slots to verdicts.

use crate::data::encoding::{Relational, paper};
use crate::data::{Encoding, Reader, Row};
use crate::kernel::{Inputs, Stream, Window};
use crate::sim::Slot;
use crate::verdict::{Lookout, Sight};
use crate::{Error, Memory, Model, Verdict};

/// Follows one band, and gives a verdict for each slot.
#[derive(Debug, Clone)]
pub struct Recognizer {
    classes: Vec<String>,
    channels: usize,
    encoded: Encoded,
    runner: Runner,
    lookout: Lookout,
    slots: u64,
    sights: Vec<Sight>,
    probabilities: Vec<f32>,
}

/// The inputs of the slots in hand.
#[derive(Debug, Clone)]
enum Encoded {
    Bits(Vec<u64>),
    Features(Box<Relational>, Vec<f32>),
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
        model.check_band(channels)?;
        // Room for one slot, so that not even the first call to `observe` allocates.
        let features = model.encoding().features(channels);
        Ok(Self {
            classes: model.classes().to_vec(),
            channels,
            encoded: match model.encoding() {
                Encoding::Paper => Encoded::Bits(Vec::with_capacity(features.div_ceil(64))),
                Encoding::Relational => Encoded::Features(
                    Box::new(Relational::new(channels)),
                    Vec::with_capacity(features),
                ),
            },
            runner: match model.memory() {
                Memory::Carried => Runner::Stream(Stream::new(model.network())),
                Memory::Window(len) => Runner::Window(Window::new(model.network(), len)?),
            },
            lookout: Lookout::new(channels),
            slots: 0,
            sights: Vec::with_capacity(1),
            probabilities: Vec::with_capacity(model.classes().len()),
        })
    }

    /// Takes the next slot, without allocating.
    ///
    /// # Errors
    /// If it is on another band, or the model has the paper's encoding and a cell is unobserved.
    /// The recogniser is then as it was.
    pub fn observe(&mut self, slot: &Slot) -> Result<Verdict<'_>, Error> {
        self.run([slot])?;
        Ok(Verdict::new(&self.classes, &self.probabilities).within(self.sights[0]))
    }

    /// Takes the next slots all at once, which is faster. A windowed model uses rayon's threads.
    ///
    /// # Errors
    /// As [`Self::observe`].
    pub fn observe_all<'s>(
        &mut self,
        slots: impl IntoIterator<Item = &'s Slot, IntoIter: Clone>,
    ) -> Result<impl ExactSizeIterator<Item = Verdict<'_>>, Error> {
        self.run(slots)?;
        let rows = self.probabilities.chunks(self.classes.len()).zip(&self.sights);
        Ok(rows.map(|(probabilities, &sight)| {
            Verdict::new(&self.classes, probabilities).within(sight)
        }))
    }

    /// Runs a model over a whole file, and passes each row to `each` with its verdict. A live
    /// input's rows are passed on as they come; a file's are taken in batches.
    ///
    /// # Errors
    /// As [`Model::check_file`], or the first from the reader or from `each`. All the rows before a
    /// bad one are passed on first.
    pub fn read<E: From<Error>>(
        model: &Model,
        reader: &mut Reader,
        mut each: impl FnMut(&Row, &Verdict) -> Result<(), E>,
    ) -> Result<(), E> {
        model.check_file(reader.header())?;
        let mut recognizer = Self::new(model, reader.header().labels.len())?;
        // Sharing windows among threads takes long batches; otherwise, short ones stay in cache.
        let batch = match model.memory() {
            _ if reader.is_live() => 1,
            Memory::Window(_) if rayon::current_num_threads() > 1 => 1 << 15,
            _ => 1 << 7,
        };
        let mut rows: Vec<Row> = Vec::new();
        loop {
            let (mut len, mut ending) = (0, None);
            while len < batch && ending.is_none() {
                match reader.next_row() {
                    Ok(Some(row)) => {
                        if let Err(error) = model.encoding().check(&row.slot, row.index) {
                            ending = Some(Err(reader.blame(error)));
                            break;
                        }
                        match rows.get_mut(len) {
                            Some(old) => old.clone_from(row),
                            None => rows.push(row.clone()),
                        }
                        len += 1;
                    }
                    other => ending = Some(other.map(drop)),
                }
            }
            let verdicts = recognizer.observe_all(rows[..len].iter().map(|row| &row.slot))?;
            rows.iter().zip(verdicts).try_for_each(|(row, verdict)| each(row, &verdict))?;
            if let Some(ending) = ending {
                return Ok(ending.map_err(Error::from)?);
            }
        }
    }

    fn run<'s>(
        &mut self,
        slots: impl IntoIterator<Item = &'s Slot, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let slots = slots.into_iter();
        if let Some(slot) = slots.clone().find(|slot| slot.channels() != self.channels) {
            return Err(Error::Channels { model: self.channels, input: slot.channels() });
        }
        let inputs = match &mut self.encoded {
            Encoded::Bits(words) => {
                words.clear();
                for (slot, index) in slots.clone().zip(self.slots..) {
                    let start = words.len();
                    words.resize(start + (2 * self.channels).div_ceil(64), 0);
                    paper::ones(slot, index)?
                        .for_each(|bit| words[start + bit / 64] |= 1 << (bit % 64));
                }
                Inputs::Bits(words)
            }
            Encoded::Features(encoder, values) => {
                values.clear();
                slots.clone().for_each(|slot| values.extend_from_slice(encoder.encode(slot)));
                Inputs::Dense(values)
            }
        };
        self.sights.clear();
        self.sights.extend(slots.map(|slot| self.lookout.see(slot)));
        self.slots += self.sights.len() as u64;
        self.probabilities.resize(self.sights.len() * self.classes.len(), 0.0);
        match &mut self.runner {
            Runner::Stream(stream) => stream.run(inputs, &mut self.probabilities),
            Runner::Window(window) => window.par_run(inputs, &mut self.probabilities),
        }
        Ok(())
    }
}
