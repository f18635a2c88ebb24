//! What the recogniser makes of a slot.

use crate::policies;

/// What the recogniser makes of one slot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// The model's classes.
    pub classes: &'a [String],
    /// A probability for each.
    pub probabilities: &'a [f32],
    /// The class with the highest probability.
    pub likeliest: usize,
    /// That class, unless it is no likelier than all the rest together, or the trace could not have
    /// told it from another.
    pub class: Option<usize>,
}

impl<'a> Verdict<'a> {
    /// The word for a verdict without a class.
    pub const UNKNOWN: &'static str = "unknown";

    /// The verdict for these probabilities, one for each class.
    ///
    /// # Panics
    /// If there is no class, or not one probability for each.
    pub fn new(classes: &'a [String], probabilities: &'a [f32]) -> Self {
        assert_eq!(classes.len(), probabilities.len(), "each class needs a probability");
        let higher = |best: usize, class: usize| {
            if probabilities[class] > probabilities[best] { class } else { best }
        };
        let likeliest = (1..classes.len()).fold(0, higher);
        Self {
            classes,
            probabilities,
            likeliest,
            class: (probabilities[likeliest] > 0.5).then_some(likeliest),
        }
    }

    /// The name of [`Self::class`], or [`Self::UNKNOWN`].
    pub fn policy(&self) -> &'a str {
        self.class.map_or(Self::UNKNOWN, |class| &self.classes[class])
    }

    /// Whether it says that there is no jammer. An unknown verdict does not.
    pub fn is_idle(&self) -> bool {
        !policies::profile(self.policy()).is_jammer
    }

    /// The probability of the likeliest class.
    pub fn confidence(&self) -> f32 {
        self.probabilities[self.likeliest]
    }
}
