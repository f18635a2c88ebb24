//! Zeros and ones in delimited text: the trace, and the paper's matrix.

use std::borrow::Cow;

use jamscope_core::class::NAMES;
use jamscope_core::{Frame, Readings, Slot};

use crate::bit_columns::{BitColumns, group};
use crate::record::Record;
use crate::stamp::{Stamps, is_unnamed};
use crate::table::Table;
use crate::{Cause, Error, classes};

/// Whether a row is a trace's header, and not a title such as "Jammer test 3".
pub(crate) fn starts_trace(row: &Record) -> bool {
    match &group(row, "jammer")[..] {
        [only] => only.label.parse::<f64>().is_ok(),
        columns => columns.len() > 1,
    }
}

/// Whether a row is mostly bits. One bad cell should get its own error, not hide the file's kind.
pub(crate) fn is_bits(row: &Record) -> bool {
    let bits = (0..row.len()).filter(|&column| matches!(row.number(column), Some(0.0 | 1.0)));
    row.filled() > 1 && 2 * bits.count() > row.filled()
}

/// If a row is the header 0, 1, 2, ... that pandas writes, the number of index columns before it.
pub(crate) fn numbered(row: &Record) -> Option<usize> {
    let first = usize::from(is_unnamed(row, 0));
    let counts =
        (first..row.filled()).all(|column| row.number(column) == Some((column - first) as f64));
    // Without an index, 0,1 and 0,1,2 are also the slots of a band of one channel.
    (counts && row.filled() > 3 - first).then_some(first)
}

pub(crate) struct BitTable<'a> {
    table: Table<'a>,
    record: Record,
    /// The header of a trace; empty for a matrix.
    names: Record,
    pub columns: BitColumns,
    stamps: Stamps,
    slot: Slot,
    policy: Cow<'static, str>,
}

impl<'a> BitTable<'a> {
    pub(crate) fn trace(mut table: Table<'a>) -> Result<Self, Error> {
        let mut names = Record::default();
        table.read(&mut names)?;
        let columns = BitColumns::of_trace(&names).map_err(|cause| cause.at(names.line))?;
        let stamps = Stamps::find(&names, |column| is_unnamed(&names, column));
        Ok(Self::new(table, names, columns, stamps))
    }

    pub(crate) fn matrix(mut table: Table<'a>) -> Result<Self, Error> {
        let mut first = table.peek(0)?.cloned().unwrap_or_default();
        let index_columns = numbered(&first);
        let width = first.filled();
        let columns = BitColumns::of_matrix(index_columns.unwrap_or(0), width)
            .map_err(|cause| cause.at(first.line))?;
        if index_columns.is_some() {
            table.read(&mut first)?;
        }
        Ok(Self::new(table, Record::default(), columns, Stamps::none(width)))
    }

    fn new(table: Table<'a>, names: Record, columns: BitColumns, stamps: Stamps) -> Self {
        let slot = Slot::quiet(columns.plan.channels());
        Self { table, record: Record::default(), names, columns, stamps, slot, policy: "".into() }
    }

    #[inline]
    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        if !self.table.read(&mut self.record)? {
            return Ok(None);
        }
        self.parse().map_err(|cause| cause.at(self.record.line))?;
        Ok(Some(self.stamps.frame(Readings::Bits(&self.slot)).with_policy(&self.policy)))
    }

    fn parse(&mut self) -> Result<(), Cause> {
        let Self { record, names, .. } = self;
        let name = |column: usize| {
            if names.len() > 0 { names.text(column) } else { format!("column {}", column + 1) }
        };
        self.stamps.read(record)?;
        (self.columns.read(|column| record.number(column), &mut self.slot))
            .map_err(|column| Cause::cell(name(column), record.cell(column), "0 or 1"))?;
        let Some(column) = self.columns.policy else { return Ok(()) };
        // The proper names are tried first, since they are by far the most common.
        let proper = NAMES.into_iter().find(|proper| proper.as_bytes() == record.cell(column));
        self.policy = if let Some(proper) = proper {
            proper.into()
        } else if let Some(code) = record.number(column) {
            classes::name_of(code, || name(column))?
        } else {
            classes::canonical(record.text(column).trim_start_matches('\'')).to_owned().into()
        };
        Ok(())
    }
}
