//! Where each part of the picture goes.

use std::ops::Range;

use super::grid::{Column, Grid};
use crate::figures::canvas::Area;

pub(super) const WIDTH: f64 = 1160.0;
pub(super) const HEIGHT: f64 = 588.0;
/// The left edge of the keys, and the distance from one to the next.
pub(super) const KEYS_LEFT: f64 = 1010.0;
pub(super) const KEY_PITCH: f64 = 20.0;

/// The room that the cells and the usual spectrum share.
const BAND: Area = Area { left: 100.0, top: 94.0, width: 894.0, height: 370.0 };
const USUAL_WIDTH: f64 = 110.0;
const VERDICTS_HEIGHT: f64 = 40.0;
const GAP: f64 = 10.0;

pub(super) struct Layout {
    pub cells: Area,
    pub usual: Option<Area>,
    pub verdicts: Area,
    slot_width: f64,
    channel_height: f64,
}

impl Layout {
    pub(super) fn new(grid: &Grid, has_usual: bool) -> Self {
        let usual = has_usual.then(|| Area {
            left: BAND.right() - USUAL_WIDTH,
            width: USUAL_WIDTH,
            ..BAND
        });
        let cells =
            usual.map_or(BAND, |usual| Area { width: usual.left - GAP - BAND.left, ..BAND });
        Self {
            cells,
            usual,
            verdicts: Area { top: cells.bottom() + GAP, height: VERDICTS_HEIGHT, ..cells },
            slot_width: cells.width / grid.slots().max(1) as f64,
            channel_height: cells.height / (grid.rows * grid.channels_per_row) as f64,
        }
    }

    /// The part of `area` that lies over a run of slots, counted from the recording's first.
    pub(super) fn of_slots(&self, area: Area, slots: Range<u64>) -> Area {
        let left = self.cells.left + self.slot_width * slots.start as f64;
        Area { left, width: self.slot_width * (slots.end - slots.start) as f64, ..area }
    }

    /// The part of `area` that lies level with a run of channels.
    pub(super) fn of_channels(&self, area: Area, channels: Range<usize>) -> Area {
        let top = self.cells.bottom() - self.channel_height * channels.end as f64;
        Area { top, height: self.channel_height * channels.len() as f64, ..area }
    }

    /// Each column of the grid, with its part of `area`.
    pub(super) fn columns<'a>(
        &self,
        area: Area,
        grid: &'a Grid,
    ) -> impl Iterator<Item = (Area, &'a Column)> {
        grid.columns.iter().zip(0..).map(move |(column, place)| {
            let first = place * grid.slots_per_column;
            (self.of_slots(area, first..first + column.slots), column)
        })
    }
}
