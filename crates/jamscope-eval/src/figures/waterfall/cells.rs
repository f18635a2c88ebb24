//! The recording's cells, and the key to their shades.

use kuva::plot::colormap::ColorMap;
use kuva::render::render::TextAnchor;

use super::grid::{Cell, Grid};
use super::layout::{KEY_PITCH, KEYS_LEFT, Layout};
use crate::figures::canvas::{Area, Canvas, Colour, Point, SWATCH, WHITE};

const UNOBSERVED: Colour = [190; 3];
/// Darker than any outline. It is not black, whose tints would look unobserved.
const JAMMED: Colour = [84, 40, 8];
const USER: Colour = [30, 144, 255];
/// The scale spans at least this many dB, so that noise alone looks flat.
const LEAST_SPAN: f64 = 15.0;
/// It leaves out this share of the cells at its low end, where a few dropouts would stretch it.
const DARKEST_SHARE: f64 = 0.02;
/// The least share of jammed slots that gets the full colour, so that stray errors stay pale.
const LEAST_SHARE: f64 = 0.1;
const BAR_HEIGHT: u8 = 120;

/// From a cell's level to its colour.
struct Scale {
    low: f64,
    high: f64,
    has_power: bool,
}

impl Scale {
    fn fitting(grid: &Grid) -> Self {
        let cells = grid.columns.iter().flat_map(|column| &column.cells);
        let mut levels: Vec<_> =
            cells.filter_map(|cell| grid.level(cell)).filter(|level| level.is_finite()).collect();
        levels.sort_by(f64::total_cmp);
        let highest = levels.last().copied().unwrap_or(0.0);
        if !grid.has_power {
            return Self { low: 0.0, high: highest.max(LEAST_SHARE), has_power: false };
        }
        let low =
            levels.get((DARKEST_SHARE * levels.len() as f64) as usize).copied().unwrap_or(0.0);
        Self { low, high: highest.max(low + LEAST_SPAN), has_power: true }
    }

    fn colour(&self, level: f64) -> Colour {
        self.shade((level - self.low) / (self.high - self.low))
    }

    /// The colour at a share of the way from the low end to the high.
    fn shade(&self, share: f64) -> Colour {
        let share = share.clamp(0.0, 1.0);
        if self.has_power {
            ColorMap::Viridis.map_rgb(share).map_or(UNOBSERVED, Colour::from)
        } else {
            JAMMED.map(|part| (255.0 - share * f64::from(255 - part)) as u8)
        }
    }

    fn name(&self, level: f64) -> String {
        match level {
            _ if self.has_power => format!("{level:.0} dB"),
            0.0 => "free".into(),
            1.0 => "jammed".into(),
            share => format!("{:.0}% jammed", 100.0 * share),
        }
    }

    /// Draws the bar of shades down from `top`, and returns where it lies.
    fn draw(&self, canvas: &mut Canvas, top: f64) -> Area {
        let bar = Area { left: KEYS_LEFT, top, width: SWATCH, height: BAR_HEIGHT.into() };
        for step in (0..BAR_HEIGHT).map(f64::from) {
            let line = Area { top: top + step, height: 1.0, ..bar };
            canvas.fill(line, self.shade(1.0 - step / (bar.height - 1.0)));
        }
        canvas.outline(bar);
        let x = bar.right() + 6.0;
        canvas.text(Point { x, y: top + 10.0 }, &self.name(self.high), 12, TextAnchor::Start);
        canvas.text(Point { x, y: bar.bottom() }, &self.name(self.low), 12, TextAnchor::Start);
        bar
    }
}

pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, grid: &Grid, has_users: bool) {
    let scale = Scale::fitting(grid);
    let colour = |cell: &Cell| grid.level(cell).map_or(UNOBSERVED, |level| scale.colour(level));
    for (area, column) in layout.columns(layout.cells, grid) {
        let colours: Vec<_> = column.cells.iter().map(colour).collect();
        let mut channel = 0;
        // One shape for each run of a colour keeps an SVG small.
        for run in colours.chunk_by(PartialEq::eq) {
            let channels = channel..channel + run.len() * grid.channels_per_row;
            channel = channels.end;
            canvas.fill(layout.of_channels(area, channels), run[0]);
        }
    }

    let key = Point { x: KEYS_LEFT, y: scale.draw(canvas, layout.cells.top).bottom() + SWATCH };
    canvas.key(key, UNOBSERVED, "unobserved");
    // In pooled columns a hopping network would mark every cell.
    if has_users && grid.slots_per_column == 1 {
        let colour = if grid.has_power { WHITE } else { USER };
        mark_users(canvas, layout, grid, colour);
        canvas.key(Point { y: key.y + KEY_PITCH, ..key }, colour, "the network");
    }
}

fn mark_users(canvas: &mut Canvas, layout: &Layout, grid: &Grid, colour: Colour) {
    for (area, column) in layout.columns(layout.cells, grid) {
        for (row, _) in column.cells.iter().enumerate().filter(|(_, cell)| cell.has_user) {
            let first = row * grid.channels_per_row;
            let cell = layout.of_channels(area, first..first + grid.channels_per_row);
            let mark = Area {
                left: cell.left + 0.2 * cell.width,
                top: cell.top + 0.35 * cell.height,
                width: 0.6 * cell.width,
                height: 0.3 * cell.height,
            };
            canvas.fill(mark, colour);
        }
    }
}
