//! The columns that say which slot a row is, and when.

use jamscope_core::{Frame, Readings};

use crate::Cause;
use crate::record::Record;
use crate::timing::Timing;

/// What spreadsheets call the rows that they add under a table.
const SUMMARIES: [&str; 5] = ["total", "grand total", "sum", "mean", "average"];

/// Finds a table's index and time, if it has them, and holds those of the row last read.
#[derive(Debug, Default)]
pub(crate) struct Stamps {
    index_column: Option<usize>,
    /// Whether the header calls the index `slot`, so that it must be a number.
    named: bool,
    time_columns: Vec<usize>,
    width: usize,
    rows: u64,
    index: u64,
    /// Whether that index was lower than the one before.
    fell: bool,
    time: String,
    timing: Timing,
    seconds: Option<f64>,
    line: u64,
    lowest: Option<u64>,
}

impl Stamps {
    /// Finds the columns by name. Failing that, the index is the first column that `spare` allows.
    pub(crate) fn find(header: &Record, spare: impl Fn(usize) -> bool) -> Self {
        let width = header.filled();
        let is_time = |&column: &usize| {
            ["time", "date"].iter().any(|word| header.name(column).starts_with(word))
        };
        let slot = (0..width).find(|&column| header.name(column) == "slot");
        let mut spare = (0..width).filter(|column| spare(*column) && !is_time(column));
        // pandas puts an unnamed index of its own before a table's.
        let other =
            spare.clone().find(|&column| !is_unnamed(header, column)).filter(|&column| column < 2);
        let index = slot.or(other).or(spare.next().filter(|&column| column == 0));
        let time_columns: Vec<_> = (0..width).filter(is_time).collect();
        Self {
            index_column: index,
            named: slot.is_some(),
            timing: Timing::find(header, &time_columns, index.filter(|_| slot.is_none())),
            time_columns,
            width,
            ..Self::default()
        }
    }

    /// For rows that are `width` cells of data alone.
    pub(crate) fn none(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// Checks the row's length, and takes its index and time.
    pub(crate) fn read(&mut self, record: &Record) -> Result<(), Cause> {
        // A lost slot may be written as its index alone.
        let stamped = self.index_column == Some(0) || self.time_columns.first() == Some(&0);
        if !(record.filled() == 1 && stamped && is_dated(record)) {
            record.check_len(self.width)?;
        }
        let last = std::mem::replace(&mut self.index, self.rows);
        self.line = record.line;
        self.rows += 1;
        self.time.clear();
        for &column in &self.time_columns {
            record.append_to(&mut self.time, column);
        }
        // A row of totals under the data is not a slot.
        if stamped
            && SUMMARIES.iter().any(|word| record.cell(0).eq_ignore_ascii_case(word.as_bytes()))
        {
            return Err(Cause::cell("the first cell", record.cell(0), "a slot or a time"));
        }
        if let Some(column) = self.index_column {
            self.read_index(record, column, last)?;
        }
        self.seconds = self.timing.read(record, &self.time);
        Ok(())
    }

    /// Takes the row's index, which follows `last`. A column of timestamps gives the time instead.
    fn read_index(&mut self, record: &Record, column: usize, last: u64) -> Result<(), Cause> {
        match record.number(column).filter(|index| *index >= 0.0 && index.fract() == 0.0) {
            Some(index) => self.index = index as u64,
            None if self.named => {
                return Err(Cause::cell("slot", record.cell(column), "a whole number"));
            }
            None if self.time_columns.is_empty() && is_dated(record) => {
                record.append_to(&mut self.time, column)
            }
            None => {}
        }
        // A counter that wraps falls once, and to about its lowest. Rows in the wrong order do not.
        let lowest = *self.lowest.insert(self.index.min(self.lowest.unwrap_or(u64::MAX)));
        let fell = std::mem::replace(&mut self.fell, self.index < last);
        let wraps = !fell && (self.index - lowest < 8 || !self.named);
        if self.index < last && !wraps { Err(Cause::Disordered) } else { Ok(()) }
    }

    /// The frame of the row last read.
    #[inline]
    pub(crate) fn frame<'a>(&'a self, readings: Readings<'a>) -> Frame<'a> {
        Frame::new(self.index, readings)
            .with_time(&self.time)
            .with_seconds(self.seconds)
            .with_line(self.line)
    }
}

/// Whether a row's first cell could be a slot or a time.
fn is_dated(record: &Record) -> bool {
    record.cell(0).iter().any(u8::is_ascii_digit)
}

/// Whether a column is the index that pandas writes, or that same index read and written again.
pub(crate) fn is_unnamed(header: &Record, column: usize) -> bool {
    let name = header.name(column);
    name.is_empty() || name.starts_with("unnamed")
}
