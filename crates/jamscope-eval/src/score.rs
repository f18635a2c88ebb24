//! Every metric of a recogniser on labelled slots.

use jamscope::Verdict;

use crate::Confusion;

const CALIBRATION_BINS: usize = 15;

/// Every metric of a recogniser on labelled slots. All but [`Self::unknown`] score the likeliest class.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    /// Accuracy, recall and what is mistaken for what.
    pub confusion: Confusion,
    unknown: u64,
    last: Option<Scored>,
    /// Whether the verdict has yet to catch up with a change of policy.
    catching_up: bool,
    changes: u64,
    late_slots: u64,
    false_switches: u64,
    /// By confidence: the sum of confidences, less the number of right verdicts.
    overconfidence: [f64; CALIBRATION_BINS],
}

/// A slot's true class, and the class that it was called.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Scored {
    truth: usize,
    called: usize,
}

impl Score {
    /// No slots yet. The classes set the order of the confusion matrix.
    pub fn new(classes: &[String]) -> Self {
        let mut score = Self::default();
        classes.iter().for_each(|name| _ = score.confusion.class(name));
        score
    }

    /// Scores the next slot of a trace.
    pub fn add(&mut self, truth: &str, verdict: &Verdict) {
        let truth = self.confusion.class(truth);
        let called = self.confusion.class(&verdict.classes[verdict.likeliest]);
        self.confusion.add(truth, called);
        self.unknown += u64::from(verdict.class.is_none());
        if let Some(last) = self.last.replace(Scored { truth, called }) {
            let changed = truth != last.truth;
            self.changes += u64::from(changed);
            self.catching_up = (self.catching_up || changed) && called != truth;
            self.late_slots += u64::from(self.catching_up);
            self.false_switches += u64::from(called != last.called && called != truth);
        }
        let confidence = f64::from(verdict.confidence());
        let bin = ((confidence * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
        self.overconfidence[bin] += confidence - f64::from(called == truth);
    }

    /// Adds the score of another trace.
    fn merge(&mut self, other: &Self) {
        self.confusion.merge(&other.confusion);
        self.unknown += other.unknown;
        self.changes += other.changes;
        self.late_slots += other.late_slots;
        self.false_switches += other.false_switches;
        self.overconfidence
            .iter_mut()
            .zip(other.overconfidence)
            .for_each(|(sum, other)| *sum += other);
    }

    /// The share of verdicts that were `unknown`.
    pub fn unknown(&self) -> f64 {
        self.unknown as f64 / self.confusion.total() as f64
    }

    /// The mean number of slots from a change of policy until the verdict is first right, or the
    /// policy changes again; NaN if it never changed.
    pub fn detection_delay(&self) -> f64 {
        self.late_slots as f64 / self.changes as f64
    }

    /// How often in a thousand slots the verdict moved to a wrong class.
    pub fn false_switches(&self) -> f64 {
        1000.0 * self.false_switches as f64 / self.confusion.total() as f64
    }

    /// The expected calibration error: the mean gap between confidence and accuracy, over 15 bins.
    pub fn calibration_error(&self) -> f64 {
        self.overconfidence.iter().map(|gap| gap.abs()).sum::<f64>() / self.confusion.total() as f64
    }
}

impl<'a> FromIterator<&'a Self> for Score {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(scores: I) -> Self {
        let mut total = Self::default();
        scores.into_iter().for_each(|score| total.merge(score));
        total
    }
}
