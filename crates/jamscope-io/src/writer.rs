//! Writing traces.

use std::io::Write;

use jamscope_core::{ChannelPlan, Slot, class};

use crate::{Cause, Error, escape_formula, npy};

/// The forms in which a trace can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// CSV with a header, labels and policy names. Only this form can hold unobserved cells.
    Trace {
        /// Whether it has columns for the users' channels.
        has_users: bool,
    },
    /// The paper's matrix, as CSV without a header.
    Matrix,
    /// The paper's matrix, as a `.npy` array of bytes, which declares its length first.
    Npy {
        /// How many slots will be written.
        slots: u64,
    },
}

/// Writes a trace slot by slot.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    channels: usize,
    /// What ends a row of each class; empty if the trace is not labelled.
    endings: Vec<Vec<u8>>,
    row: Vec<u8>,
    written: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header. With no `classes`, the trace has no policy column.
    ///
    /// # Errors
    /// If writing fails, or there are over 255 classes.
    pub fn new(
        mut out: W,
        format: Format,
        plan: &ChannelPlan,
        classes: &[String],
    ) -> Result<Self, Error> {
        let codes = class::codes(classes).ok_or(Cause::TooManyClasses)?.into_iter();
        let endings = match format {
            Format::Trace { has_users } => {
                let group = |name| plan.labels().iter().map(move |label| format!("{name}_{label}"));
                let users = group("user").filter(|_| has_users);
                let policy = classes.first().map(|_| "policy".to_owned());
                out.write_all(&record(
                    ["slot".to_owned()]
                        .into_iter()
                        .chain(users)
                        .chain(group("jammer"))
                        .chain(policy),
                )?)?;
                classes
                    .iter()
                    .map(|name| record([escape_formula(name).as_ref()]))
                    .collect::<Result<_, _>>()?
            }
            Format::Matrix => codes.map(|code| format!("{code}\n").into_bytes()).collect(),
            Format::Npy { slots } => {
                let columns = 2 * plan.channels() + usize::from(!classes.is_empty());
                out.write_all(&npy::header("|u1", slots, columns))?;
                codes.map(|code| vec![code]).collect()
            }
        };
        Ok(Self { out, format, channels: plan.channels(), endings, row: Vec::new(), written: 0 })
    }

    /// Writes a slot, and its class if the trace has classes.
    ///
    /// # Errors
    /// If writing fails, the slot fails [`Slot::check`], or a matrix meets an unobserved cell or lacks a label.
    pub fn write(&mut self, slot: &Slot, class: Option<usize>) -> Result<(), Error> {
        slot.check(self.channels)?;
        let row = &mut self.row;
        let channels = self.channels;
        let ones = || slot.paper_bits().ok_or(Cause::Unobserved(self.written));
        row.clear();
        match self.format {
            Format::Trace { has_users } => {
                write!(row, "{},", self.written)?;
                for channel in (0..channels).filter(|_| has_users) {
                    row.extend([b'0' + u8::from(slot.users.contains(channel)), b',']);
                }
                for channel in 0..channels {
                    row.extend(slot.sensed(channel).map(|jammed| b'0' + u8::from(jammed)));
                    row.push(b',');
                }
            }
            Format::Matrix => {
                row.extend(std::iter::repeat_n(*b"0,", 2 * channels).flatten());
                ones()?.for_each(|column| row[2 * column] = b'1');
            }
            Format::Npy { .. } => {
                row.resize(2 * channels, 0);
                ones()?.for_each(|column| row[column] = 1);
            }
        }
        match (class.and_then(|class| self.endings.get(class)), self.format) {
            (Some(ending), _) => row.extend(ending),
            (None, Format::Trace { .. }) if !self.endings.is_empty() => row.push(b'\n'),
            (None, _) if !self.endings.is_empty() => {
                return Err(Cause::Unlabelled(self.written).into());
            }
            (None, Format::Npy { .. }) => {}
            (None, _) => drop(row.splice(row.len() - 1.., [b'\n'])),
        }
        self.written += 1;
        Ok(self.out.write_all(row)?)
    }

    /// Flushes, and gives the destination back.
    ///
    /// # Errors
    /// If writing fails, or an array did not get the slots that it declared.
    pub fn finish(mut self) -> Result<W, Error> {
        if let Format::Npy { slots: declared } = self.format
            && declared != self.written
        {
            return Err(Cause::Length { written: self.written, declared }.into());
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

/// One line of CSV, quoted where it must be.
fn record<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Result<Vec<u8>, Error> {
    let mut line = Vec::new();
    csv::Writer::from_writer(&mut line).write_record(cells)?;
    Ok(line)
}
