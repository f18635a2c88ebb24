//! The paper's experiment as lines of a chart.

use super::{Line, Stroke};
use crate::{Outcome, Score, Study};

impl Outcome {
    /// A metric against K, as a line for each of [`Study::JUDGES`].
    pub fn lines(outcomes: &[Self], panel: &str, metric: impl Fn(&Score) -> f64) -> [Line; 3] {
        std::array::from_fn(|judge| Line {
            panel: panel.into(),
            name: Study::JUDGES[judge].into(),
            stroke: [Stroke::Measured, Stroke::Measured, Stroke::Limit][judge],
            points: outcomes
                .iter()
                .map(|at| (at.switch_every as f64, at.over_runs(judge, &metric)))
                .collect(),
        })
    }
}
