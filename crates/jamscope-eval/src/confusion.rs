//! How often each true class was called each class.

use std::fmt;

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
    pub(crate) fn truths(&self) -> impl Iterator<Item = &String> {
        self.classes.iter().filter(|class| !self.recall(class).is_nan())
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
