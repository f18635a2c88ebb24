//! The channels up the side, and the slots and times along the bottom.

use jamscope::ChannelPlan;
use kuva::render::render::TextAnchor;

use super::grid::Grid;
use super::layout::Layout;
use crate::figures::canvas::{Area, Canvas, Point};

/// Up to this many channels all have their labels. A wider band has about half as many.
const MAX_LABELS: usize = 20;
/// The most ticks along the bottom, which leaves room for a time with its fraction of a second.
const MAX_TICKS: usize = 7;
const TICK: f64 = 4.0;

pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, grid: &Grid, plan: &ChannelPlan) {
    canvas.outline(layout.cells);
    draw_channels(canvas, layout, plan);
    draw_slots(canvas, layout, grid);
}

fn draw_channels(canvas: &mut Canvas, layout: &Layout, plan: &ChannelPlan) {
    let frame = layout.cells;
    let channels = plan.channels();
    let step = if channels <= MAX_LABELS { 1 } else { round_step(2 * channels / MAX_LABELS) };
    for (channel, label) in plan.labels().iter().enumerate().step_by(step) {
        let y = layout.of_channels(frame, channel..channel + 1).centre().y;
        canvas.outline(Area { left: frame.left - TICK, top: y, width: TICK, height: 0.0 });
        canvas.text(Point { x: frame.left - 8.0, y: y + 4.0 }, label, 11, TextAnchor::End);
    }
    let name = if plan.frequencies().is_some() { "frequency (MHz)" } else { "channel" };
    canvas.upright_text(Point { x: 20.0, y: frame.centre().y }, name, 13);
}

fn draw_slots(canvas: &mut Canvas, layout: &Layout, grid: &Grid) {
    let bottom = layout.verdicts.bottom();
    let step = round_step(grid.columns.len().div_ceil(MAX_TICKS));
    // The caption has the first date.
    let mut last_date = grid.columns.first().map(|column| date_of(&column.time));
    for (area, column) in layout.columns(layout.verdicts, grid).step_by(step) {
        let x = if grid.slots_per_column == 1 { area.centre().x } else { area.left };
        canvas.outline(Area { left: x, top: bottom, width: 0.0, height: TICK });
        let index = column.index.to_string();
        canvas.text(Point { x, y: bottom + 17.0 }, &index, 11, TextAnchor::Middle);
        let clock = column.time.split([' ', 'T']).find(|part| part.contains(':'));
        let time = clock.unwrap_or(&column.time);
        canvas.text(Point { x, y: bottom + 31.0 }, time, 11, TextAnchor::Middle);
        let date = date_of(&column.time);
        if last_date.replace(date) != Some(date) {
            canvas.text(Point { x, y: bottom + 45.0 }, date, 11, TextAnchor::Middle);
        }
    }
    let name = match grid.slots_per_column {
        1 => "slot".into(),
        pooled => {
            format!("slot (a column is the mean of {pooled}, or of those that a jammer took)")
        }
    };
    let centre = Point { x: layout.verdicts.centre().x, y: bottom + 63.0 };
    canvas.text(centre, &name, 13, TextAnchor::Middle);
}

/// What comes before a timestamp's time of day, which may be nothing.
fn date_of(time: &str) -> &str {
    time.split_once([' ', 'T']).filter(|(_, rest)| rest.contains(':')).map_or("", |(date, _)| date)
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `step`.
fn round_step(step: usize) -> usize {
    let mut steps = (0..4).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.find(|&round| round >= step).unwrap_or(step)
}
