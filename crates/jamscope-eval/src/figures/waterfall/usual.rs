//! The usual spectrum, level with the cells.

use kuva::render::render::TextAnchor;

use super::layout::Layout;
use super::palette::{CALM, STANDING};
use crate::figures::canvas::{Area, Canvas, INK, Point};
use crate::figures::findings::Findings;

/// The scale's ends are multiples of this many dB.
const ROUND_DB: f32 = 5.0;
/// It spans at least this many, so that a flat floor looks flat.
const LEAST_SPAN: f32 = 20.0;

pub(super) fn draw(canvas: &mut Canvas, layout: &Layout, findings: &Findings) {
    let Some(panel) = layout.usual else { return };
    let floors = findings.floors().iter().copied().enumerate().filter(|(_, db)| db.is_finite());
    let levels = floors.clone().map(|(_, db)| db);
    if let Some((lowest, highest)) = levels.clone().reduce(f32::min).zip(levels.reduce(f32::max)) {
        let low = ((lowest / ROUND_DB).floor() - 1.0) * ROUND_DB;
        let high = (((highest / ROUND_DB).floor() + 1.0) * ROUND_DB).max(low + LEAST_SPAN);
        for (channel, db) in floors {
            let width = panel.width * f64::from((db - low) / (high - low));
            let bar = layout.of_channels(Area { width, ..panel }, channel..channel + 1);
            canvas.fill(bar, if is_standing(findings, channel) { STANDING } else { CALM });
            canvas.fill(Area { left: bar.right() - 1.0, width: 1.0, ..bar }, INK);
        }
        let y = panel.bottom() + 15.0;
        canvas.text(Point { x: panel.left, y }, &format!("{low:.0}"), 11, TextAnchor::Start);
        canvas.text(Point { x: panel.right(), y }, &format!("{high:.0} dB"), 11, TextAnchor::End);
    }
    canvas.outline(panel);
    let name = Point { x: panel.centre().x, y: panel.bottom() + 34.0 };
    canvas.text(name, "usual level", 13, TextAnchor::Middle);
}

fn is_standing(findings: &Findings, channel: usize) -> bool {
    let mut steady = findings.occupants().iter().filter(|occupant| occupant.is_steady);
    steady.any(|occupant| occupant.channels.contains(&channel))
}
