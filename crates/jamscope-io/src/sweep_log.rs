//! The CSV of `rtl_power`, `rx_power`, `hackrf_sweep` and `soapy_power`: a line for each slice of
//! each sweep, and no mark between sweeps.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jamscope_core::{ChannelPlan, Frame};

use crate::clock::Clock;
use crate::pooling::{Pool, Pooler};
use crate::record::Record;
use crate::sweep_plan::{HACKRF_SPAN, Slice, SweepPlan};
use crate::table::Table;
use crate::{Cause, Error, FileOptions, Kind};

/// Cells before the powers: date, time, low, high, step and samples.
const LEADING: usize = 6;
/// The sweeps from which the plan is learned. The first may be partial, and lines go missing.
const PLAN_SWEEPS: usize = 3;
/// The most bins, and the most lines, in a sweep.
const MAX_BINS: usize = 1 << 22;
const MAX_LINES: usize = 1 << 16;

/// Whether a row holds a date, a time and four numbers, and then some powers.
pub(crate) fn starts(row: &Record) -> bool {
    let dated = row.cell(0).first().is_some_and(u8::is_ascii_digit) && row.cell(1).contains(&b':');
    dated && row.len() > LEADING && (2..LEADING).all(|column| row.is_number(column))
}

/// What a line covers, or `None` if it is a status message or was cut short.
fn slice_of(row: &Record) -> Option<Slice> {
    let [low, high, step] = [2, 3, 4].map(|column| row.number(column).unwrap_or(f64::NAN));
    // The step is rounded, and `rtl_power` follows the bins with a value or two that are not bins.
    let bins = ((high - low) / step).round() as usize;
    let spare = row.filled().checked_sub(LEADING)?.checked_sub(bins)?;
    let edged = spare == 0 && high - low == HACKRF_SPAN && !row.cell(2).contains(&b'.');
    (starts(row) && bins > 0 && spare <= 2 && 0.0 <= low && low < high && high < 1e13)
        .then_some(Slice { low, high, bins, edged })
}

/// A slice of the plan.
struct PlannedSlice {
    slice: Slice,
    pools: Vec<Pool>,
    /// The last sweep that had it, from 1.
    sweep: u64,
}

pub(crate) struct SweepLog<'a> {
    table: Table<'a>,
    record: Record,
    /// Whether `record` is the first line of the next sweep.
    pending: bool,
    plan: SweepPlan,
    /// By the bits of their lowest frequency.
    known: HashMap<u64, PlannedSlice>,
    /// The lowest frequency of the line that opens a sweep.
    opening: f64,
    sweeps: u64,
    pub skipped_lines: u64,
    /// A line's bins, in dB.
    bins: Vec<f32>,
    pooler: Pooler,
    /// The last sweep's timestamp.
    time: String,
    clock: Clock,
}

impl<'a> SweepLog<'a> {
    pub(crate) fn new(mut table: Table<'a>, options: &FileOptions) -> Result<Self, Error> {
        let mut slices = first_slices(&mut table)?;
        let first = *slices.first().ok_or(Cause::Empty)?;
        slices.sort_by(|a, b| a.low.total_cmp(&b.low));
        let plan = SweepPlan::new(&slices, options, Kind::Sweep)?;
        // A log that begins in the middle of a range has lost the start of its first sweep.
        let span = first.high - first.low;
        let partial =
            slices.iter().any(|slice| slice.low < first.low && slice.high > first.low - span / 2.0);
        let known = slices.iter().filter_map(|&slice| {
            Some((
                slice.low.to_bits(),
                PlannedSlice { slice, pools: plan.pools(&slice)?, sweep: 0 },
            ))
        });
        Ok(Self {
            skipped_lines: table.title,
            table,
            record: Record::default(),
            pending: false,
            known: known.collect(),
            opening: if partial { slices[0].low } else { first.low },
            sweeps: 0,
            bins: Vec::new(),
            pooler: Pooler::new(plan.channels.channels()),
            time: String::new(),
            clock: Clock::default(),
            plan,
        })
    }

    pub(crate) fn plan(&self) -> &ChannelPlan {
        &self.plan.channels
    }

    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        if !self.sum_sweep()? {
            return Ok(None);
        }
        let frame = Frame::new(self.sweeps - 1, self.pooler.readings());
        Ok(Some(frame.with_time(&self.time).with_seconds(self.clock.read(&self.time))))
    }

    /// Adds up the lines of the next sweep, unless there is none.
    fn sum_sweep(&mut self) -> Result<bool, Error> {
        self.sweeps += 1;
        self.pooler.clear();
        let mut lines = 0;
        // Stopping at the last slice, not at the next sweep's first, is what keeps a live log prompt.
        while lines < self.known.len()
            && (std::mem::take(&mut self.pending) || self.table.read(&mut self.record)?)
        {
            let Some(slice) =
                slice_of(&self.record).filter(|slice| self.read_bins(slice.bins).is_some())
            else {
                self.skipped_lines += 1;
                continue;
            };
            let has_space = self.known.len() < MAX_LINES;
            let known = match self.known.entry(slice.low.to_bits()) {
                Entry::Occupied(entry) => Some(entry.into_mut()).filter(|known| {
                    (known.slice.high, known.slice.bins) == (slice.high, slice.bins)
                }),
                Entry::Vacant(entry) => (self.plan.pools(&slice).filter(|_| has_space))
                    .map(|pools| entry.insert(PlannedSlice { slice, pools, sweep: 0 })),
            };
            if lines > 0
                && (slice.low == self.opening
                    || known.as_ref().is_none_or(|known| known.sweep == self.sweeps))
            {
                self.pending = true;
                break;
            }
            let known =
                known.ok_or_else(|| Cause::PlanChanged(slice.to_string()).at(self.record.line))?;
            known.sweep = self.sweeps;
            self.pooler.add(&known.pools, &self.bins);
            if lines == 0 {
                self.time.clear();
                (0..2).for_each(|column| self.record.append_to(&mut self.time, column));
            }
            lines += 1;
        }
        Ok(lines > 0)
    }

    /// Reads the line's powers, unless one is not a number.
    fn read_bins(&mut self, count: usize) -> Option<()> {
        let record = &self.record;
        self.bins.clear();
        for column in LEADING..LEADING + count {
            self.bins.push(record.number(column)? as f32);
        }
        // A number that was cut, such as -2 from -23.45, still parses, and looks strong.
        let last = LEADING + count - 1;
        let decimals =
            |column| record.cell(column).iter().rev().position(|byte| b".,".contains(byte));
        if record.unterminated
            && record.len() == last + 1
            && decimals(last) < decimals(last - 1).max(Some(1))
        {
            self.bins[count - 1] = f32::NAN;
        }
        Some(())
    }
}

/// The distinct slices of the first few sweeps, in the order of their coming.
fn first_slices(table: &mut Table) -> Result<Vec<Slice>, Error> {
    let mut slices = Vec::new();
    let mut counts = HashMap::new();
    let mut bins = 0;
    let mut repeating = false;
    for index in 0..PLAN_SWEEPS * MAX_LINES {
        let Some(record) = table.peek(index)? else { return Ok(slices) };
        bins += record.len();
        if bins > PLAN_SWEEPS * MAX_BINS {
            break;
        }
        let Some(slice) = slice_of(record) else { continue };
        let count = counts.entry(slice.low.to_bits()).or_insert(0);
        *count += 1;
        repeating |= *count > 1;
        // Once sweeps repeat, a slice beyond them all is a new plan, which reading will name.
        let beyond = || {
            slices.iter().all(|s: &Slice| s.high < slice.low)
                || slices.iter().all(|s| s.low > slice.high)
        };
        if *count > PLAN_SWEEPS || *count == 1 && repeating && beyond() {
            return Ok(slices);
        }
        slices.extend((*count == 1).then_some(slice));
    }
    Err(Cause::Band(format!("a sweep has over {MAX_BINS} bins or {MAX_LINES} lines")).into())
}
