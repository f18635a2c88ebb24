//! Files of zeros and ones: the trace, and the paper's matrix as CSV or `.npy`.

use std::collections::HashSet;

use jamscope_sim::MAX_CHANNELS;

use super::stamp::{Stamps, is_unnamed};
use super::table::{Record, Table};
use super::{Header, Kind, Row, Source};
use crate::npy::Array;
use crate::{Cause, Error, classes};

/// The label in a header cell such as `jammer_11` or `Jammer 11`.
fn label(header: &Record, column: usize, group: &str) -> Option<String> {
    let text = header.text(column);
    let (name, label) = text.trim_start_matches(['#', ' ']).split_once(['_', ' ', '-'])?;
    name.eq_ignore_ascii_case(group).then(|| label.trim().to_owned())
}

fn group(header: &Record, name: &str) -> Vec<(String, usize)> {
    (0..header.len()).filter_map(|column| Some((label(header, column, name)?, column))).collect()
}

/// Whether a row is a trace's header, and not a title such as "Jammer test 3".
pub(super) fn starts_trace(row: &Record) -> bool {
    match &group(row, "jammer")[..] {
        [(label, _)] => label.parse::<f64>().is_ok(),
        columns => columns.len() > 1,
    }
}

/// Whether a row is mostly bits. One bad cell should get its own error, not hide the file's kind.
pub(super) fn is_bits(row: &Record) -> bool {
    let bits = (0..row.len()).filter(|&column| matches!(row.number(column), Some(0.0 | 1.0)));
    row.filled() > 1 && 2 * bits.count() > row.filled()
}

/// If a row is the header 0, 1, 2, ... that pandas writes, the number of index columns before it.
pub(super) fn numbered(row: &Record) -> Option<usize> {
    let first = usize::from(is_unnamed(row, 0));
    let counts =
        (first..row.filled()).all(|column| row.number(column) == Some((column - first) as f64));
    // Without an index, 0,1 and 0,1,2 are also the slots of a band of one channel.
    (counts && row.filled() > 3 - first).then_some(first)
}

/// Which columns hold what.
struct Columns {
    users: Vec<usize>,
    jammer: Vec<usize>,
    policy: Option<usize>,
}

impl Columns {
    fn of_trace(header: &Record) -> Result<(Self, Header), Cause> {
        let (users, jammer) = (group(header, "user"), group(header, "jammer"));
        let (labels, jammer): (Vec<_>, Vec<_>) = jammer.into_iter().unzip();
        let fault = |text| Err(Cause::Header(text));
        let described = Header::new(Kind::Trace, labels, !users.is_empty())?;
        let labels = &described.labels;

        let numeric = labels.iter().filter(|label| label.parse::<f64>().is_ok()).count();
        if let Some(odd) = labels.iter().find(|label| numeric > 0 && label.parse::<f64>().is_err())
        {
            return fault(format!(
                "jammer_{odd} is not numbered like the other channels; rename it if it is not one"
            ));
        }
        let mut seen = HashSet::new();
        let known = |label: &str| labels.iter().any(|other| other.eq_ignore_ascii_case(label));
        if let Some((label, _)) =
            users.iter().find(|(label, _)| !known(label) || !seen.insert(label.to_lowercase()))
        {
            return fault(format!("user_{label} has no jammer_{label} of its own"));
        }
        let mut by_channel = Vec::new();
        for label in labels.iter().filter(|_| described.has_users) {
            match users.iter().find(|(other, _)| other.eq_ignore_ascii_case(label)) {
                Some(&(_, column)) => by_channel.push(column),
                None => return fault(format!("jammer_{label} has no user_{label}")),
            }
        }
        let policy = (0..header.len()).find(|&column| header.name(column) == "policy");
        Ok((Self { users: by_channel, jammer, policy }, described))
    }

    fn of_matrix(first: usize, width: usize) -> Result<(Self, Header), Cause> {
        let channels = (width - first) / 2;
        let labels = (1..=channels).map(|label| label.to_string()).collect();
        let columns = Self {
            users: (first..first + channels).collect(),
            jammer: (first + channels..first + 2 * channels).collect(),
            policy: Some(first + 2 * channels).filter(|&column| column < width),
        };
        Ok((columns, Header::new(Kind::Matrix, labels, true)?))
    }

    /// Fills in a slot from its cells, or returns the column of one that is not a bit.
    #[inline]
    fn read(&self, number: impl Fn(usize) -> Option<f64>, row: &mut Row) -> Result<(), usize> {
        let [used, recorded] = words(&self.users, &number)?;
        row.slot.users.set_words(|index| used[index]);
        // The users go unrecorded all together, in a lost slot, or not at all.
        let count = recorded[..self.users.len().div_ceil(64)]
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum();
        if (1..self.users.len()).contains(&count) {
            let blank = self.users.iter().find(|&&column| number(column).is_some_and(f64::is_nan));
            return blank.copied().map_or(Ok(()), Err);
        }
        let [jammed, observed] = words(&self.jammer, &number)?;
        row.slot.jammed.set_words(|index| jammed[index]);
        row.slot.observed.set_words(|index| observed[index]);
        Ok(())
    }
}

/// As bits, the cells that are 1 and those that are not blank; or the column of one that is no bit.
#[inline]
fn words(
    columns: &[usize],
    number: impl Fn(usize) -> Option<f64>,
) -> Result<[[u64; MAX_CHANNELS / 64]; 2], usize> {
    let mut words = [[0; _]; 2];
    for (index, columns) in columns.chunks(64).enumerate() {
        let (mut ones, mut filled) = (0, 0);
        for (bit, &column) in columns.iter().enumerate() {
            let value = number(column).ok_or(column)?;
            // Zero for a bit and NaN for a blank, so that the test does not depend on which it is.
            if (value * (value - 1.0)).abs() > 0.0 {
                return Err(column);
            }
            ones |= u64::from(value == 1.0) << bit;
            filled |= u64::from(!value.is_nan()) << bit;
        }
        (words[0][index], words[1][index]) = (ones, filled);
    }
    Ok(words)
}

fn set_policy_code(code: f64, column: impl FnOnce() -> String, row: &mut Row) -> Result<(), Cause> {
    if !code.is_nan() {
        let bad = || Cause::cell(column(), code.to_string().as_bytes(), "a policy's code, from 1");
        row.policy.push_str(&classes::name_of(code).ok_or_else(bad)?);
    }
    Ok(())
}

/// A trace or a matrix in delimited text.
pub(super) struct Text<'a> {
    table: Table<'a>,
    record: Record,
    /// The header of a trace; empty for a matrix.
    names: Record,
    columns: Columns,
    stamps: Stamps,
}

impl<'a> Text<'a> {
    pub(super) fn trace(mut table: Table<'a>) -> Result<(Self, Header), Error> {
        let mut names = Record::default();
        table.read(&mut names)?;
        let (columns, header) = Columns::of_trace(&names).map_err(|cause| cause.at(names.line))?;
        let stamps = Stamps::find(&names, |column| is_unnamed(&names, column));
        Ok((Self { table, record: Record::default(), names, columns, stamps }, header))
    }

    pub(super) fn matrix(mut table: Table<'a>) -> Result<(Self, Header), Error> {
        let mut record = table.peek(0)?.cloned().unwrap_or_default();
        let (first, width) = (numbered(&record), record.filled());
        let (columns, header) =
            Columns::of_matrix(first.unwrap_or(0), width).map_err(|cause| cause.at(record.line))?;
        if first.is_some() {
            table.read(&mut record)?;
        }
        Ok((
            Self { table, record, names: Record::default(), columns, stamps: Stamps::none(width) },
            header,
        ))
    }

    fn parse(&mut self, row: &mut Row) -> Result<(), Cause> {
        let (record, names) = (&self.record, &self.names);
        let name = |column: usize| {
            if names.len() > 0 { names.text(column) } else { format!("column {}", column + 1) }
        };
        self.stamps.read(&self.record, row)?;
        (self.columns.read(|column| record.number(column), row))
            .map_err(|column| Cause::cell(name(column), record.cell(column), "0 or 1"))?;
        row.policy.clear();
        let Some(column) = self.columns.policy else { return Ok(()) };
        // Names are far more common than the words that are numbers, such as "nan".
        let text = String::from_utf8_lossy(record.cell(column));
        let proper = jamscope_sim::policy::NAMES.contains(&text.as_ref());
        match if proper { None } else { record.number(column) } {
            Some(code) => set_policy_code(code, || name(column), row)?,
            None if proper => row.policy.push_str(&text),
            None => row.policy.push_str(classes::canonical(text.trim().trim_start_matches('\''))),
        }
        Ok(())
    }
}

impl Source for Text<'_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        if !self.table.read(&mut self.record)? {
            return Ok(false);
        }
        self.parse(row).map_err(|cause| cause.at(self.record.line))?;
        Ok(true)
    }
}

/// A matrix in a `.npy` file.
pub(super) struct Npy<'a> {
    array: Array<'a>,
    values: Vec<f64>,
    columns: Columns,
}

impl<'a> Npy<'a> {
    pub(super) fn new(input: Box<dyn std::io::Read + Send + 'a>) -> Result<(Self, Header), Error> {
        let array = Array::new(input, 2 * MAX_CHANNELS + 1)?;
        let (columns, header) = Columns::of_matrix(0, array.columns)?;
        Ok((Self { values: vec![0.0; array.columns], array, columns }, header))
    }
}

impl Source for Npy<'_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(number) = self.array.read(&mut self.values)? else { return Ok(false) };
        let values = &self.values;
        let name = |column| format!("element [{}, {column}]", number - 1);
        (self.columns.read(|column| Some(values[column]), row)).map_err(|column| {
            Cause::cell(name(column), values[column].to_string().as_bytes(), "0 or 1")
        })?;
        row.index = number - 1;
        row.policy.clear();
        if let Some(column) = self.columns.policy {
            set_policy_code(values[column], || name(column), row)?;
        }
        Ok(true)
    }
}
