//! The power table: a row for each slot, and a column of dB for each channel.

use jamscope_core::{ChannelPlan, Frame, Readings};

use crate::pooling::Pooler;
use crate::record::Record;
use crate::stamp::{Stamps, is_unnamed};
use crate::table::Table;
use crate::table_plan::TablePlan;
use crate::{Cause, Error, FileOptions};

/// Whether a row is mostly numbers, as a header of channel labels is and a title is not.
pub(crate) fn starts(row: &Record) -> bool {
    let numbers = (0..row.len()).filter(|&column| row.is_number(column)).count();
    let words = (0..row.len()).filter(|&column| row.number(column).is_none()).count();
    numbers > words.max(1) || numbers > 0 && ["slot", "time"].contains(&row.name(0).as_str())
}

pub(crate) struct PowerTable<'a> {
    table: Table<'a>,
    record: Record,
    plan: TablePlan,
    /// The columns that hold powers, and the label of each.
    columns: Vec<usize>,
    labels: Vec<f64>,
    stamps: Stamps,
    /// The last row's power in each of those columns.
    db: Vec<f32>,
    pooler: Pooler,
}

impl<'a> PowerTable<'a> {
    pub(crate) fn new(mut table: Table<'a>, options: &FileOptions) -> Result<Self, Error> {
        let mut header = Record::default();
        table.read(&mut header)?;
        let columns: Vec<_> =
            (0..header.len()).filter(|&column| header.is_number(column)).collect();
        let labels: Vec<_> = columns.iter().filter_map(|&column| header.number(column)).collect();
        check_labels(&header, &table.above, &labels)
            .map_err(|text| Cause::Header(text).at(header.line))?;
        let plan = TablePlan::new(&labels, options)?;
        Ok(Self {
            table,
            stamps: Stamps::find(&header, |column| !header.is_number(column)),
            record: header,
            db: vec![0.0; columns.len()],
            pooler: Pooler::new(plan.channels.channels()),
            plan,
            columns,
            labels,
        })
    }

    pub(crate) fn plan(&self) -> &ChannelPlan {
        &self.plan.channels
    }

    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        if !self.table.read(&mut self.record)? {
            return Ok(None);
        }
        self.parse().map_err(|cause| cause.at(self.record.line))?;
        let readings = match &self.plan.pools {
            None => Readings::Powers { db: &self.db, partial: None },
            Some(pools) => {
                self.pooler.clear();
                self.pooler.add(pools, &self.db);
                self.pooler.readings()
            }
        };
        Ok(Some(self.stamps.frame(readings)))
    }

    fn parse(&mut self) -> Result<(), Cause> {
        self.stamps.read(&self.record)?;
        for ((db, &column), label) in self.db.iter_mut().zip(&self.columns).zip(&self.labels) {
            let bad = || {
                Cause::cell(format!("channel {label}"), self.record.cell(column), "a power in dB")
            };
            *db = self.record.number(column).ok_or_else(bad)? as f32;
        }
        Ok(())
    }
}

/// Refuses a header that is really a row of powers, or that would lose a channel.
fn check_labels(header: &Record, above: &Record, labels: &[f64]) -> Result<(), String> {
    // Labels run in order, or are channel numbers.
    let ordered = labels.is_sorted_by(|a, b| a < b) || labels.is_sorted_by(|a, b| a > b);
    let whole = labels.iter().all(|label| *label >= 0.0 && label.fract() == 0.0);
    // The real header, if its labels are words, was passed over as a title.
    let named = header.cell(0).first().is_some_and(u8::is_ascii_alphabetic);
    let under_header = above.filled() == header.filled().max(1) && !named;
    if under_header {
        let first = above.text(0);
        let last = above.text(above.filled() - 1);
        return Err(format!(
            "the header above, from {first:?} to {last:?}, must label its channels with plain numbers"
        ));
    }
    if !(ordered || whole) {
        let needed = "a header whose channel labels are plain numbers, such as 11 or 5180";
        return Err(format!("a power table needs {needed}, and these look like powers"));
    }
    let mislabelled = |&column: &usize| {
        let numeral = |word: &str| {
            word.chars().any(char::is_numeric) && !word.chars().any(char::is_alphabetic)
        };
        column > 0
            && !header.is_number(column)
            && !is_unnamed(header, column)
            && header.text(column).split(' ').any(numeral)
    };
    (0..header.len()).find(mislabelled).map_or(Ok(()), |column| {
        Err(format!(
            "the column {:?} is not a plain number like the channels; rename it",
            header.text(column)
        ))
    })
}
