//! A picture of a recording: its cells with each jammer outlined, what is usual, and the verdicts.

mod axes;
mod cells;
mod grid;
mod jammers;
mod layout;
mod palette;
mod usual;
mod verdicts;

use jamscope::data::Header;
use jamscope::monitor::Step;
use kuva::render::render::TextAnchor;

use self::grid::Grid;
use self::layout::Layout;
use super::canvas::{Canvas, Point};
use super::findings::Findings;
use super::picture::Picture;

/// Collects a recording of any length in constant memory, and draws it.
#[derive(Debug, Clone)]
pub struct Waterfall {
    grid: Grid,
}

impl Waterfall {
    /// Starts on a recording.
    pub fn new(header: &Header) -> Self {
        Self { grid: Grid::new(header) }
    }

    /// Takes the next slot.
    pub fn push(&mut self, step: &Step) {
        self.grid.push(step);
    }

    /// Draws the slots so far, with the findings on those same slots.
    pub fn draw(&self, title: &str, findings: &Findings) -> Picture {
        let grid = &self.grid;
        let layout = Layout::new(grid, !findings.floors().is_empty());
        let mut canvas = Canvas::new(layout::WIDTH, layout::HEIGHT);
        cells::draw(&mut canvas, &layout, grid, findings.header().has_users);
        usual::draw(&mut canvas, &layout, findings);
        verdicts::draw(&mut canvas, &layout, grid);
        axes::draw(&mut canvas, &layout, grid, &findings.header().plan);
        let unlabelled = jammers::draw(&mut canvas, &layout, findings);

        let x = layout.cells.left;
        canvas.text(Point { x, y: 24.0 }, title, 15, TextAnchor::Start);
        canvas.text(Point { x, y: 43.0 }, &caption(findings, unlabelled), 12, TextAnchor::Start);
        canvas.finish()
    }
}

/// What was found and when, and what the picture leaves out.
fn caption(findings: &Findings, unlabelled: usize) -> String {
    let left_out = findings.jammers_left_out();
    let sentences = [
        findings.times().map(|times| format!("Recorded {times}.")),
        Some(findings.conclusion()),
        (left_out > 0).then(|| format!("Left out: the {left_out} shortest.")),
        (unlabelled > 0).then(|| format!("There is no room to label {unlabelled} of them.")),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
