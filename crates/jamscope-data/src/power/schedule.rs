//! The network's own transmissions: CSV with the columns `slot,channel[,delivered]`.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::read::table::{Record, Table};
use crate::{Cause, Error, Row};

#[derive(Debug, Clone, Copy)]
struct Transmission {
    slot: u64,
    line: u64,
    channel: u16,
    delivered: Option<bool>,
    matched: bool,
}

/// The transmissions, in order of slot however the file had them.
#[derive(Debug)]
pub(super) struct Schedule {
    path: PathBuf,
    transmissions: Vec<Transmission>,
    /// The lowest and highest slot of the recording so far.
    recorded: Option<(u64, u64)>,
}

impl Schedule {
    /// A channel is given by its label or, if `spans` has their frequencies, by one in Hz or MHz.
    pub(super) fn open(
        path: &Path,
        labels: &[String],
        spans: Vec<Range<f64>>,
    ) -> Result<Self, Error> {
        let numbers: Vec<_> = labels.iter().map(|label| label.parse::<f64>().ok()).collect();
        let channel_of = move |value: f64| {
            let within = |hz: f64| spans.iter().position(|span| span.contains(&hz));
            numbers
                .iter()
                .position(|&label| label == Some(value))
                .or_else(|| within(value))
                .or_else(|| within(value * 1e6))
        };
        let mut transmissions = read(path, channel_of).map_err(|error| error.in_file(path))?;
        transmissions.sort_by_key(|transmission| transmission.slot);
        Ok(Self { path: path.to_owned(), transmissions, recorded: None })
    }

    /// Sets a row's users. On their channels, what is sensed is whether the packet was lost.
    pub(super) fn apply(&mut self, row: &mut Row) {
        let (first, last) = self.recorded.unwrap_or((row.index, row.index));
        self.recorded = Some((first.min(row.index), last.max(row.index)));
        let start =
            self.transmissions.partition_point(|transmission| transmission.slot < row.index);
        row.slot.users.clear();
        for transmission in
            self.transmissions[start..].iter_mut().take_while(|t| t.slot == row.index)
        {
            let channel = usize::from(transmission.channel);
            transmission.matched = true;
            row.slot.users.insert(channel);
            row.slot.set_sensed(channel, transmission.delivered.map(|delivered| !delivered));
        }
    }

    /// Checks that the network's signal does not show a slot before it is due. A slot after it is
    /// due, it could be a delayed reaction.
    pub(super) fn check_not_late(&self, rows: &[Row], threshold: f32) -> Result<(), Error> {
        let (mut sent, mut early, mut on_time) = (0, 0, 0);
        for [before, row] in rows.array_windows() {
            for channel in row.slot.users.iter().filter(|&c| !before.slot.users.contains(c)) {
                sent += 1;
                early += usize::from(before.power[channel] > threshold);
                on_time += usize::from(row.power[channel] > threshold);
            }
        }
        if sent >= 12 && 10 * early >= 9 * sent && 2 * on_time < sent {
            let text =
                "its transmissions show one slot before it says; number them as the recording does";
            return Err(Error::from(Cause::Schedule(text.into())).in_file(&self.path));
        }
        Ok(())
    }

    /// Checks, at the recording's end, that no transmission lies outside it. One may fall in a gap.
    pub(super) fn check_lined_up(&self) -> Result<(), Error> {
        let Some((first, last)) = self.recorded else { return Ok(()) };
        let outside = self.transmissions.iter().find(|t| !(first..=last).contains(&t.slot));
        let unmatched =
            self.transmissions.first().filter(|_| !self.transmissions.iter().any(|t| t.matched));
        outside.or(unmatched).map_or(Ok(()), |Transmission { slot, line, .. }| {
            let text = format!(
                "it has slot {slot}, which is not among the recording's, {first} to {last}"
            );
            Err(Cause::Schedule(text).at(*line).in_file(&self.path))
        })
    }
}

fn read(
    path: &Path,
    channel_of: impl Fn(f64) -> Option<usize>,
) -> Result<Vec<Transmission>, Error> {
    let find = |row: &Record, name: &str| (0..row.len()).find(|&column| row.name(column) == name);
    let columns =
        |row: &Record| Some((find(row, "slot")?, find(row, "channel")?, find(row, "delivered")));
    let expected = "a schedule, whose header is slot,channel or slot,channel,delivered";
    let mut table = Table::new(File::open(path)?, expected, |row| columns(row).is_some())?;
    let mut record = Record::default();
    table.read(&mut record)?;
    let ((slot, channel, delivered), width) =
        (columns(&record).ok_or(Cause::Empty)?, record.filled());

    let parse = |record: &Record| {
        record.check_len(width)?;
        let cell = |name, column, expected, valid: fn(&f64) -> bool| {
            record
                .number(column)
                .filter(valid)
                .ok_or_else(|| Cause::cell(name, record.cell(column), expected))
        };
        let label = cell("channel", channel, "a number", |label| label.is_finite())?;
        let absent = || Cause::Schedule(format!("the recording has no channel {label}"));
        let delivered = delivered.map(|column| {
            cell("delivered", column, "0 or 1", |v| *v == 0.0 || *v == 1.0 || v.is_nan())
        });
        Ok(Transmission {
            slot: cell("slot", slot, "a whole number", |slot| *slot >= 0.0 && slot.fract() == 0.0)?
                as u64,
            line: record.line,
            channel: channel_of(label).ok_or_else(absent)? as u16,
            delivered: delivered
                .transpose()?
                .filter(|value| !value.is_nan())
                .map(|value| value == 1.0),
            matched: false,
        })
    };
    let mut transmissions = Vec::new();
    while table.read(&mut record)? {
        transmissions.push(parse(&record).map_err(|cause: Cause| cause.at(record.line))?);
    }
    if transmissions.is_empty() { Err(Cause::Empty.into()) } else { Ok(transmissions) }
}
