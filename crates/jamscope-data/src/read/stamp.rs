//! The columns that say which slot a row is, and when.

use super::Row;
use super::table::Record;
use crate::Cause;

/// What spreadsheets call the rows that they add under a table.
const SUMMARIES: [&str; 5] = ["total", "grand total", "sum", "mean", "average"];

/// Where a table's index and time are, if it has them.
#[derive(Debug, Default)]
pub(crate) struct Stamps {
    index: Option<usize>,
    /// Whether the header calls the index `slot`, so that it must be a number.
    named: bool,
    times: Vec<usize>,
    width: usize,
    rows: u64,
    /// The last index, and whether it was lower than the one before.
    last: (u64, bool),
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
        Self {
            index,
            named: slot.is_some(),
            times: (0..width).filter(is_time).collect(),
            width,
            ..Self::default()
        }
    }

    /// For rows that are `width` cells of data alone.
    pub(crate) fn none(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// Checks the row's length, and fills in its index and time.
    pub(crate) fn read(&mut self, record: &Record, row: &mut Row) -> Result<(), Cause> {
        // A lost slot may be written as its index alone.
        let dated = || record.cell(0).iter().any(u8::is_ascii_digit);
        let stamped = self.index == Some(0) || self.times.first() == Some(&0);
        if !(record.filled() == 1 && stamped && dated()) {
            record.check_len(self.width)?;
        }
        (row.index, row.line) = (self.rows, Some(record.line));
        self.rows += 1;
        row.time.clear();
        for &column in &self.times {
            row.push_time(record.cell(column));
        }
        // A row of totals under the data is not a slot.
        if stamped
            && SUMMARIES.iter().any(|word| record.cell(0).eq_ignore_ascii_case(word.as_bytes()))
        {
            return Err(Cause::cell("the first cell", record.cell(0), "a slot or a time"));
        }
        let Some(column) = self.index else { return Ok(()) };
        match record.number(column).filter(|index| *index >= 0.0 && index.fract() == 0.0) {
            Some(index) => row.index = index as u64,
            None if self.named => {
                return Err(Cause::cell("slot", record.cell(column), "a whole number"));
            }
            None if self.times.is_empty() && dated() => row.push_time(record.cell(column)),
            None => {}
        }
        // A counter that wraps falls once, and to about its lowest. Rows in the wrong order do not.
        let lowest = *self.lowest.insert(row.index.min(self.lowest.unwrap_or(u64::MAX)));
        let (last, fell) = self.last;
        self.last = (row.index, row.index < last);
        let wraps = !fell && (row.index - lowest < 8 || !self.named);
        if row.index < last && !wraps { Err(Cause::Disordered) } else { Ok(()) }
    }
}

/// Whether a column is the index that pandas writes, or that same index read and written again.
pub(crate) fn is_unnamed(header: &Record, column: usize) -> bool {
    let name = header.name(column);
    name.is_empty() || name.starts_with("unnamed")
}
