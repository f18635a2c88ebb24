//! An outline and a label for each jammer.

use jamscope::monitor::Jammer;
use kuva::render::render::TextAnchor;

use super::layout::Layout;
use super::palette::of_jammer;
use crate::figures::canvas::{Area, Canvas, Point, WHITE};
use crate::figures::findings::Findings;

/// The least width and height of an outline: room for its own line, and for a cell within it.
const LEAST_SIZE: f64 = 10.0;
const LABEL_HEIGHT: f64 = 16.0;
const LABEL_SIZE: u32 = 11;
/// The width of a digit of the font at that size. Letters are narrower, on average.
const LETTER_WIDTH: f64 = 7.0;
/// The space between a label and its outline, and on each side of its text.
const MARGIN: f64 = 3.0;

/// Past this many jammers, full titles and bold outlines would hide the cells.
const CROWD: usize = 20;

/// Draws the jammers, and returns how many of them had no room for a label.
pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, findings: &Findings) -> usize {
    let jammers = findings.jammers().iter().map(|ended| &ended.jammer);
    let is_crowded = jammers.len() > CROWD;
    let thickness = if is_crowded { 1.0 } else { 2.0 };
    // The white edges all go first, so that none covers a neighbour's colour.
    for jammer in jammers.clone() {
        canvas.stroke(outline(layout, jammer), WHITE, 1.75 * thickness);
    }
    for jammer in jammers.clone() {
        canvas.stroke(outline(layout, jammer), of_jammer(&jammer.policy), thickness);
    }

    // The longest come first, and so get the best places.
    let mut taken: Vec<Area> = Vec::new();
    for jammer in jammers {
        let mut labels = candidates(layout, jammer, is_crowded);
        let is_free = |label: &Label| !taken.iter().any(|other| other.overlaps(label.area));
        let Some(Label { area, text }) = labels.find(is_free) else { continue };
        canvas.fill(area, WHITE);
        canvas.stroke(area, of_jammer(&jammer.policy), 1.5);
        let baseline = Point { y: area.bottom() - 4.0, ..area.centre() };
        canvas.text(baseline, &text, LABEL_SIZE, TextAnchor::Middle);
        taken.push(area);
    }
    findings.jammers().len() - taken.len()
}

fn outline(layout: &Layout, jammer: &Jammer) -> Area {
    let slots = jammer.start.position..jammer.end.position.max(jammer.start.position) + 1;
    let exact = layout.of_channels(layout.of_slots(layout.cells, slots), jammer.span());
    let width = exact.width.max(LEAST_SIZE);
    let height = exact.height.max(LEAST_SIZE);
    let Point { x, y } = exact.centre();
    Area { left: x - width / 2.0, top: y - height / 2.0, width, height }
}

struct Label {
    area: Area,
    text: String,
}

/// The labels that a jammer could have, best first: in the first or the second line above its outline, with its
/// title or with its number alone.
fn candidates(layout: &Layout, jammer: &Jammer, is_crowded: bool) -> impl Iterator<Item = Label> {
    let outline = outline(layout, jammer);
    let frame = layout.cells;
    let above = outline.top - MARGIN - LABEL_HEIGHT;
    let higher = above - MARGIN - LABEL_HEIGHT;
    let number = format!("#{}", jammer.id);
    let titled = (!is_crowded).then(|| format!("{number} {}", jammer.title()));
    titled.into_iter().chain([number]).flat_map(move |text| {
        let width = LETTER_WIDTH * text.chars().count() as f64 + 2.0 * MARGIN;
        let left = outline.left.min(frame.right() - width);
        [above, higher].map(|top| Label {
            area: Area { left, top, width, height: LABEL_HEIGHT },
            text: text.clone(),
        })
    })
}
