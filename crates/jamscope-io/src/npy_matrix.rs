//! The paper's matrix, in a `.npy` file.

use std::borrow::Cow;
use std::io::Read;

use jamscope_core::{Frame, MAX_CHANNELS, Readings, Slot};

use crate::bit_columns::BitColumns;
use crate::npy::Array;
use crate::{Cause, Error, classes};

pub(crate) struct NpyMatrix<'a> {
    array: Array<'a>,
    values: Vec<f64>,
    pub columns: BitColumns,
    slot: Slot,
    policy: Cow<'static, str>,
}

impl<'a> NpyMatrix<'a> {
    pub(crate) fn new(input: Box<dyn Read + Send + 'a>) -> Result<Self, Error> {
        let array = Array::new(input, 2 * MAX_CHANNELS + 1)?;
        let columns = BitColumns::of_matrix(0, array.columns)?;
        let slot = Slot::quiet(columns.plan.channels());
        Ok(Self { values: vec![0.0; array.columns], array, columns, slot, policy: "".into() })
    }

    #[inline]
    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        let Some(row) = self.array.read(&mut self.values)? else { return Ok(None) };
        let values = &self.values;
        let name = |column| format!("element [{row}, {column}]");
        (self.columns.read(|column| Some(values[column]), &mut self.slot)).map_err(|column| {
            Cause::cell(name(column), values[column].to_string().as_bytes(), "0 or 1")
        })?;
        if let Some(column) = self.columns.policy {
            self.policy = classes::name_of(values[column], || name(column))?;
        }
        Ok(Some(Frame::new(row, Readings::Bits(&self.slot)).with_policy(&self.policy)))
    }
}
