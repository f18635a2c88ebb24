//! Running a recogniser over a whole recording.

use jamscope_core::Row;

use super::Recognizer;
use crate::reader::Reader;
use crate::{Error, Model, Verdict};

/// The rows in a batch. This few stay in the cache.
const SHORT_BATCH: usize = 1 << 7;

impl Recognizer {
    /// Runs a model over a whole recording, and passes each row to `each` with its verdict. A live
    /// input's rows are passed on as they come; a file's are taken in batches.
    ///
    /// # Errors
    /// As [`Model::check_input`], or the first from the reader or from `each`. All the rows before
    /// a bad one are passed on first.
    pub fn read<E: From<Error>>(
        model: &Model,
        reader: &mut Reader,
        each: impl FnMut(&Row, &Verdict) -> Result<(), E>,
    ) -> Result<(), E> {
        let channels = reader.header().plan.channels();
        model.check_input(channels, reader.header().has_users)?;
        Self::new(model, channels)?.read_on(model, reader, each)
    }

    /// As [`Self::read`], from the state that this recogniser of that model is in.
    pub(crate) fn read_on<E: From<Error>>(
        &mut self,
        model: &Model,
        reader: &mut Reader,
        mut each: impl FnMut(&Row, &Verdict) -> Result<(), E>,
    ) -> Result<(), E> {
        let channels = reader.header().plan.channels();
        let batch = if reader.source().is_live() { 1 } else { batch_len(model) };
        let mut rows: Vec<Row> = Vec::new();
        loop {
            let mut len = 0;
            let mut ending = None;
            while len < batch && ending.is_none() {
                match reader.next_row() {
                    Ok(Some(row)) => {
                        if let Err(error) = model.encoding().check(&row.slot, channels, row.index) {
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
            let verdicts = self.observe_all(rows[..len].iter().map(|row| &row.slot))?;
            rows.iter().zip(verdicts).try_for_each(|(row, verdict)| each(row, &verdict))?;
            if let Some(ending) = ending {
                return Ok(ending?);
            }
        }
    }
}

/// Sharing windows among threads takes long batches.
#[cfg(feature = "parallel")]
fn batch_len(model: &Model) -> usize {
    let shared = model.memory() != crate::Memory::Carried && rayon::current_num_threads() > 1;
    if shared { 1 << 15 } else { SHORT_BATCH }
}

#[cfg(not(feature = "parallel"))]
fn batch_len(_: &Model) -> usize {
    SHORT_BATCH
}
