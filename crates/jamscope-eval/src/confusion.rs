//! How often each true class was called each class.

use std::fmt;
use std::path::Path;

use kuva::render::render::TextAnchor;

use crate::picture::Canvas;
use crate::{Error, Picture};

/// Counts of slots, by true class (row) and by verdict (column). It prints as percentages of each row.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Confusion {
    classes: Vec<String>,
    counts: Vec<Vec<u64>>,
}

impl Confusion {
    /// The classes, in the order of the rows and columns.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The index of a class, which is added if it is new.
    pub fn class(&mut self, name: &str) -> usize {
        self.classes.iter().position(|class| class == name).unwrap_or_else(|| {
            self.classes.push(name.to_owned());
            self.counts.push(Vec::new());
            self.counts.iter_mut().for_each(|row| row.resize(self.classes.len(), 0));
            self.classes.len() - 1
        })
    }

    /// Counts a slot, given two indices from [`Self::class`].
    pub fn add(&mut self, truth: usize, verdict: usize) {
        self.counts[truth][verdict] += 1;
    }

    /// Adds another's counts, matching classes by name.
    pub(crate) fn merge(&mut self, other: &Self) {
        let indices: Vec<_> = other.classes.iter().map(|name| self.class(name)).collect();
        for (&truth, row) in indices.iter().zip(&other.counts) {
            indices
                .iter()
                .zip(row)
                .for_each(|(&verdict, count)| self.counts[truth][verdict] += count);
        }
    }

    /// The slots counted.
    pub fn total(&self) -> u64 {
        self.counts.iter().flatten().sum()
    }

    /// The share of slots that were called rightly.
    pub fn accuracy(&self) -> f64 {
        self.counts.iter().enumerate().map(|(class, row)| row[class]).sum::<u64>() as f64
            / self.total() as f64
    }

    /// The share of a class's slots that were called `verdict`; NaN if it had none.
    pub fn share(&self, truth: &str, verdict: &str) -> f64 {
        let find = |name| self.classes.iter().position(|class| class == name);
        let row = find(truth).map_or(&[][..], |truth| &self.counts[truth]);
        find(verdict).and_then(|verdict| row.get(verdict)).map_or(0.0, |&count| count as f64)
            / row.iter().sum::<u64>() as f64
    }

    /// The share of a class's slots that were called rightly; NaN if it had none.
    pub fn recall(&self, class: &str) -> f64 {
        self.share(class, class)
    }

    /// The classes that some slot truly had.
    fn truths(&self) -> impl Iterator<Item = &String> {
        self.classes.iter().filter(|class| !self.recall(class).is_nan())
    }

    /// Writes each row's shares as `stem.csv`, and draws them as `stem.svg` and `stem.png`.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, title: &str, stem: &Path) -> Result<(), Error> {
        let [left, top, wide, tall] = [130.0, 76.0, 112.0, 44.0];
        let at = |row: usize, column: usize| [left + wide * column as f64, top + tall * row as f64];
        let [right, bottom] = at(self.truths().count(), self.classes.len());
        let mut canvas = Canvas::new(right + 16.0, bottom + 16.0);
        canvas.text(
            [left, 26.0],
            &format!("{title}: what each policy (row) was called, in %"),
            14,
            TextAnchor::Start,
        );
        let mut rows =
            vec![["true".to_owned()].into_iter().chain(self.classes.clone()).collect::<Vec<_>>()];
        for (column, verdict) in self.classes.iter().enumerate() {
            canvas.text(
                [at(0, column)[0] + wide / 2.0, top - 10.0],
                verdict,
                12,
                TextAnchor::Middle,
            );
        }
        for (row, truth) in self.truths().enumerate() {
            canvas.text([left - 8.0, at(row, 0)[1] + 26.0], truth, 12, TextAnchor::End);
            let shares = self.classes.iter().map(|verdict| self.share(truth, verdict));
            for (column, share) in shares.clone().enumerate() {
                // The root lets small confusions show.
                let ([x, y], colour) = (
                    at(row, column),
                    [130.0, 70.0, 20.0].map(|depth| (255.0 - depth * share.sqrt()) as u8),
                );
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

impl fmt::Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const CORNER: &str = "true \\ called (%)";
        let width = self.classes.iter().map(String::len).fold(CORNER.len(), usize::max);
        write!(f, "{CORNER:width$}")?;
        self.classes.iter().try_for_each(|class| write!(f, "  {class:>6}"))?;
        for truth in self.truths() {
            write!(f, "\n{truth:width$}")?;
            for verdict in &self.classes {
                write!(f, "  {:1$.2}", 100.0 * self.share(truth, verdict), verdict.len().max(6))?;
            }
        }
        Ok(())
    }
}
