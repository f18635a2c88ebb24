//! The network's own transmissions: CSV with the columns `slot,channel[,delivered]`.

use std::io::Read;

use jamscope_core::{ChannelPlan, Schedule, Transmission};

use crate::record::Record;
use crate::table::Table;
use crate::{Cause, Error};

/// Reads the schedule for a recording that has these channels.
///
/// The header is `slot,channel` or `slot,channel,delivered`. A channel is given by any number that
/// [`ChannelPlan::channel_of`] knows.
///
/// # Errors
/// If the text is not such a table, is empty, or names a channel that the plan lacks.
pub fn read_schedule(input: impl Read + Send, plan: &ChannelPlan) -> Result<Schedule, Error> {
    let expected = "a schedule, whose header is slot,channel or slot,channel,delivered";
    let mut table = Table::new(input, expected, |row| Columns::find(row).is_some())?;
    let mut record = Record::default();
    table.read(&mut record)?;
    let columns = Columns::find(&record).ok_or(Cause::Empty)?;

    let mut transmissions = Vec::new();
    while table.read(&mut record)? {
        let sent = columns.parse(&record, plan).map_err(|cause| cause.at(record.line))?;
        transmissions.push(sent);
    }
    if transmissions.is_empty() {
        return Err(Cause::Empty.into());
    }
    Ok(Schedule::from_iter(transmissions))
}

struct Columns {
    slot: usize,
    channel: usize,
    delivered: Option<usize>,
    width: usize,
}

impl Columns {
    fn find(header: &Record) -> Option<Self> {
        let find = |name: &str| (0..header.len()).find(|&column| header.name(column) == name);
        Some(Self {
            slot: find("slot")?,
            channel: find("channel")?,
            delivered: find("delivered"),
            width: header.filled(),
        })
    }

    fn parse(&self, record: &Record, plan: &ChannelPlan) -> Result<Transmission, Cause> {
        record.check_len(self.width)?;
        let cell = |name, column, expected, valid: fn(f64) -> bool| {
            let number = record.number(column).filter(|&number| valid(number));
            number.ok_or_else(|| Cause::cell(name, record.cell(column), expected))
        };
        let slot = cell("slot", self.slot, "a whole number", |n| n >= 0.0 && n.fract() == 0.0)?;
        let label = cell("channel", self.channel, "a number", f64::is_finite)?;
        let channel = plan.channel_of(label).ok_or(Cause::UnknownChannel(label))?;

        let mut sent = Transmission::new(slot as u64, channel);
        sent.line = Some(record.line);
        if let Some(column) = self.delivered {
            let bit = cell("delivered", column, "0 or 1", |n| n == 0.0 || n == 1.0 || n.is_nan())?;
            sent.delivered = (!bit.is_nan()).then_some(bit == 1.0);
        }
        Ok(sent)
    }
}
