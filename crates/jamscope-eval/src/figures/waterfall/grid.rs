//! A recording of any length, pooled into a bounded number of cells.

use std::f32::consts::LOG2_10;

use jamscope::data::Header;
use jamscope::monitor::Step;

use super::palette::is_jammer;

/// The most columns and rows that are drawn, which leaves each a few pixels.
const MAX_COLUMNS: usize = 512;
const MAX_ROWS: usize = 128;

#[derive(Debug, Clone)]
pub(super) struct Grid {
    pub has_power: bool,
    pub rows: usize,
    pub channels_per_row: usize,
    /// The last column may hold fewer.
    pub slots_per_column: u64,
    pub columns: Vec<Column>,
    /// Every verdict so far, in the order of their coming.
    pub verdicts: Vec<String>,
}

#[derive(Debug, Clone)]
pub(super) struct Column {
    /// The number and the time of its first slot.
    pub index: u64,
    pub time: String,
    pub slots: u64,
    /// From the lowest channel up.
    pub cells: Vec<Cell>,
    /// The slots with each of the grid's verdicts. Those past its end had none.
    pub verdict_slots: Vec<u64>,
}

/// Means of linear power or, in a trace, of bits.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell {
    overall: Mean,
    /// Of a jammer's readings alone, so that a long column does not average a short jammer away.
    jamming: Mean,
    pub has_user: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn of(value: f32) -> Self {
        Self { sum: value.into(), count: 1 }
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

impl Cell {
    fn add(&mut self, value: f32, is_jamming: bool) {
        self.overall.merge(Mean::of(value));
        if is_jamming {
            self.jamming.merge(Mean::of(value));
        }
    }
}

impl Column {
    fn count(&mut self, verdict: usize, slots: u64) {
        self.verdict_slots.resize(self.verdict_slots.len().max(verdict + 1), 0);
        self.verdict_slots[verdict] += slots;
        self.slots += slots;
    }

    fn joined([first, second]: &[Self; 2]) -> Self {
        let mut both = first.clone();
        for (cell, other) in both.cells.iter_mut().zip(&second.cells) {
            cell.overall.merge(other.overall);
            cell.jamming.merge(other.jamming);
            cell.has_user |= other.has_user;
        }
        for (verdict, &slots) in second.verdict_slots.iter().enumerate() {
            both.count(verdict, slots);
        }
        both
    }
}

impl Grid {
    pub(super) fn new(header: &Header) -> Self {
        let channels_per_row = header.plan.channels().div_ceil(MAX_ROWS);
        Self {
            has_power: header.has_power,
            rows: header.plan.channels().div_ceil(channels_per_row),
            channels_per_row,
            slots_per_column: 1,
            columns: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, step: &Step) {
        let row = step.row;
        if self.columns.last().is_none_or(|column| column.slots == self.slots_per_column) {
            self.begin_column(row.index, &row.time);
        }
        let known = self.verdicts.iter().position(|verdict| verdict == step.policy);
        let verdict = known.unwrap_or_else(|| {
            self.verdicts.push(step.policy.to_owned());
            self.verdicts.len() - 1
        });
        let Self { columns, channels_per_row, .. } = self;
        let Some(column) = columns.last_mut() else { return };
        column.count(verdict, 1);

        if self.has_power {
            for (channel, db) in row.power.iter().enumerate().filter(|(_, db)| db.is_finite()) {
                let linear = (db * LOG2_10 / 10.0).exp2();
                let is_jamming = step.jamming.jammed.contains(channel);
                column.cells[channel / *channels_per_row].add(linear, is_jamming);
            }
        } else {
            // The mean of jammed bits alone would always be 1, so a jammer's whole slots count.
            let is_jamming = is_jammer(step.policy);
            for channel in row.slot.observed.iter() {
                let bit = f32::from(row.slot.jammed.contains(channel));
                column.cells[channel / *channels_per_row].add(bit, is_jamming);
            }
        }
        for channel in row.slot.users.iter() {
            column.cells[channel / *channels_per_row].has_user = true;
        }
    }

    fn begin_column(&mut self, index: u64, time: &str) {
        if self.columns.len() == MAX_COLUMNS {
            self.columns = self.columns.as_chunks().0.iter().map(Column::joined).collect();
            self.slots_per_column *= 2;
        }
        self.columns.push(Column {
            index,
            time: time.to_owned(),
            slots: 0,
            cells: vec![Cell::default(); self.rows],
            verdict_slots: Vec::new(),
        });
    }

    pub(super) fn slots(&self) -> u64 {
        self.columns.iter().map(|column| column.slots).sum()
    }

    /// A cell's power in dB, or its share of jammed slots, unless it was never observed.
    pub(super) fn level(&self, cell: &Cell) -> Option<f64> {
        let mean = cell.jamming.value().or(cell.overall.value())?;
        Some(if self.has_power { 10.0 * mean.log10() } else { mean })
    }
}
