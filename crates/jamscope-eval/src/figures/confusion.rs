//! A confusion matrix as a shaded table.

use std::path::Path;

use kuva::render::render::TextAnchor;

use super::picture::{Canvas, Picture};
use crate::{Confusion, Error};

impl Confusion {
    /// Writes each row's shares as `stem.csv`, and draws them as `stem.svg` and `stem.png`.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, title: &str, stem: &Path) -> Result<(), Error> {
        let [left, top, wide, tall] = [130.0, 76.0, 112.0, 44.0];
        let at = |row: usize, column: usize| [left + wide * column as f64, top + tall * row as f64];
        let [right, bottom] = at(self.truths().count(), self.classes().len());
        let mut canvas = Canvas::new(right + 16.0, bottom + 16.0);
        canvas.text(
            [left, 26.0],
            &format!("{title}: what each policy (row) was called, in %"),
            14,
            TextAnchor::Start,
        );
        let mut rows = vec![
            ["true".to_owned()].into_iter().chain(self.classes().to_vec()).collect::<Vec<_>>(),
        ];
        for (column, verdict) in self.classes().iter().enumerate() {
            canvas.text(
                [at(0, column)[0] + wide / 2.0, top - 10.0],
                verdict,
                12,
                TextAnchor::Middle,
            );
        }
        for (row, truth) in self.truths().enumerate() {
            canvas.text([left - 8.0, at(row, 0)[1] + 26.0], truth, 12, TextAnchor::End);
            let shares = self.classes().iter().map(|verdict| self.share(truth, verdict));
            for (column, share) in shares.clone().enumerate() {
                // The root lets small confusions show.
                let [x, y] = at(row, column);
                let colour = [130.0, 70.0, 20.0].map(|depth| (255.0 - depth * share.sqrt()) as u8);
                canvas.fill([x, y, wide, tall], colour);
                canvas.text(
                    [x + wide / 2.0, y + 26.0],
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
        canvas.outline([left, top, right - left, bottom - top]);
        Picture(canvas.0).save_with(stem, rows)
    }
}
