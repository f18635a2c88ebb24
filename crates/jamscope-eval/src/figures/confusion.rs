//! A confusion matrix as a shaded table.

use std::path::Path;

use kuva::render::render::TextAnchor;

use super::canvas::{Area, Canvas, Point};
use crate::{Confusion, Error};

const FIRST_CELL: Area = Area { left: 130.0, top: 76.0, width: 112.0, height: 44.0 };

fn cell(row: usize, column: usize) -> Area {
    let left = FIRST_CELL.left + FIRST_CELL.width * column as f64;
    let top = FIRST_CELL.top + FIRST_CELL.height * row as f64;
    Area { left, top, ..FIRST_CELL }
}

impl Confusion {
    /// Writes each row's shares as `stem.csv`, and draws them as `stem.svg` and `stem.png`.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, title: &str, stem: &Path) -> Result<(), Error> {
        let width = FIRST_CELL.width * self.classes().len() as f64;
        let height = FIRST_CELL.height * self.truths().count() as f64;
        let table = Area { width, height, ..FIRST_CELL };
        let mut canvas = Canvas::new(table.right() + 16.0, table.bottom() + 16.0);
        canvas.text(
            Point { x: table.left, y: 26.0 },
            &format!("{title}: what each policy (row) was called, in %"),
            14,
            TextAnchor::Start,
        );
        let mut rows = vec![
            ["true".to_owned()].into_iter().chain(self.classes().to_vec()).collect::<Vec<_>>(),
        ];
        for (column, verdict) in self.classes().iter().enumerate() {
            canvas.text(
                Point { x: cell(0, column).centre().x, y: table.top - 10.0 },
                verdict,
                12,
                TextAnchor::Middle,
            );
        }
        for (row, truth) in self.truths().enumerate() {
            let baseline = cell(row, 0).top + 26.0;
            canvas.text(Point { x: table.left - 8.0, y: baseline }, truth, 12, TextAnchor::End);
            let shares = self.classes().iter().map(|verdict| self.share(truth, verdict));
            for (column, share) in shares.clone().enumerate() {
                // The root lets small confusions show.
                let colour = [130.0, 70.0, 20.0].map(|depth| (255.0 - depth * share.sqrt()) as u8);
                canvas.fill(cell(row, column), colour);
                canvas.text(
                    Point { x: cell(row, column).centre().x, y: baseline },
                    &format!("{:.2}", 100.0 * share),
                    13,
                    TextAnchor::Middle,
                );
            }
            rows.push(
                [truth.clone()]
                    .into_iter()
                    .chain(shares.map(|share| format!("{share:.5}")))
                    .collect(),
            );
        }
        canvas.outline(table);
        canvas.finish().save_with(stem, rows)
    }
}
