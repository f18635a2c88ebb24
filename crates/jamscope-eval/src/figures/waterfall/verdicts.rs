//! The strip of verdicts under the cells, and its key.

use kuva::render::render::TextAnchor;

use super::grid::{Column, Grid};
use super::layout::{KEY_PITCH, KEYS_LEFT, Layout};
use super::palette::{is_jammer, of_verdict};
use crate::figures::canvas::{Area, Canvas, Point, SWATCH};

/// As many keys as there is room for under the scale.
const MAX_KEYS: usize = 12;
/// Enough of the strip to catch the eye, however short the jammer.
const JAMMERS_SHARE: f64 = 0.5;

pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, grid: &Grid) {
    let strip = layout.verdicts;
    for (area, column) in layout.columns(strip, grid) {
        let mut top = strip.bottom();
        for Layer { verdict, share } in layers(grid, column) {
            let height = strip.height * share;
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

/// A verdict's part of a column.
struct Layer<'a> {
    verdict: &'a str,
    /// The share of the strip's height.
    share: f64,
}

/// A column's verdicts by their shares of its slots, except that jammers get [`JAMMERS_SHARE`] at
/// the least.
fn layers<'a>(grid: &'a Grid, column: &'a Column) -> impl Iterator<Item = Layer<'a>> {
    let counts = grid.verdicts.iter().zip(&column.verdict_slots).filter(|(_, slots)| **slots > 0);
    let jammed: u64 =
        counts.clone().filter(|(verdict, _)| is_jammer(verdict)).map(|(_, slots)| slots).sum();
    let jammers_share = match jammed {
        0 => 0.0,
        _ => (jammed as f64 / column.slots as f64).max(JAMMERS_SHARE),
    };
    counts.map(move |(verdict, &slots)| {
        let share = if is_jammer(verdict) {
            jammers_share * slots as f64 / jammed as f64
        } else {
            (1.0 - jammers_share) * slots as f64 / (column.slots - jammed) as f64
        };
        Layer { verdict, share }
    })
}
