//! The strip of verdicts under the cells, and its key.

use kuva::render::render::TextAnchor;

use super::grid::{Column, Grid};
use super::layout::{KEY_PITCH, KEYS_LEFT, Layout};
use super::palette::{is_jammer, of_verdict};
use crate::figures::canvas::{Area, Canvas, Point, SWATCH};

/// As many keys as there is room for under the scale.
const MAX_KEYS: usize = 12;

pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, grid: &Grid) {
    let strip = layout.verdicts;
    for (area, column) in layout.columns(strip, grid) {
        let shown = shown(grid, column);
        let total: u64 = shown.iter().map(|(_, slots)| slots).sum();
        let mut top = strip.bottom();
        for (verdict, slots) in shown {
            let height = strip.height * slots as f64 / total as f64;
            top -= height;
            canvas.fill(Area { top, height, ..area }, of_verdict(verdict));
        }
    }
    canvas.outline(strip);
    let name = Point { x: strip.left - 8.0, y: strip.centre().y + 4.0 };
    canvas.text(name, "verdict", 13, TextAnchor::End);

    // From the bottom up, with the jammers above the rest.
    let mut verdicts: Vec<_> = grid.verdicts.iter().collect();
    verdicts.sort_by_key(|verdict| (is_jammer(verdict), std::cmp::Reverse(*verdict)));
    for (place, verdict) in verdicts.into_iter().take(MAX_KEYS).enumerate() {
        let y = strip.bottom() - SWATCH - KEY_PITCH * place as f64;
        canvas.key(Point { x: KEYS_LEFT, y }, of_verdict(verdict), verdict);
    }
}

/// The verdicts that share a column's height, with their slots. Jammers take all of it, so that a
/// short one still shows.
fn shown<'a>(grid: &'a Grid, column: &Column) -> Vec<(&'a str, u64)> {
    let counts = grid.verdicts.iter().map(String::as_str).zip(column.verdict_slots.iter().copied());
    let (jammers, others): (Vec<_>, Vec<_>) =
        counts.filter(|&(_, slots)| slots > 0).partition(|(verdict, _)| is_jammer(verdict));
    if jammers.is_empty() { others } else { jammers }
}
