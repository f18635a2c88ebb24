//! All the searches, in the order in which they may take cells.

use super::finding::Finding;
use super::hold_search::HoldSearch;
use super::line_search::LineSearch;
use super::pattern::Pattern;
use super::reaction::ReactionSearch;
use super::scatter::ScatterSearch;
use super::train::TrainSearch;
use crate::monitor::history::History;

/// The false alarms are shared equally among this many searches.
const SEARCHES: f64 = 5.0;

#[derive(Debug, Clone)]
pub(in crate::monitor) struct Searches {
    holds: HoldSearch,
    reactions: ReactionSearch,
    lines: LineSearch,
    trains: TrainSearch,
    scatters: Option<ScatterSearch>,
}

impl Searches {
    /// `false_alarms` is the most in each slot. Without `scatters`, only patterns with an order are sought.
    pub(in crate::monitor) fn new(channels: usize, false_alarms: f64, scatters: bool) -> Self {
        let threshold = (SEARCHES / false_alarms).ln() as f32;
        Self {
            holds: HoldSearch::new(channels, threshold),
            reactions: ReactionSearch::new(channels, threshold),
            lines: LineSearch::new(threshold),
            trains: TrainSearch::new(threshold),
            scatters: scatters.then(|| ScatterSearch::new(threshold)),
        }
    }

    /// Takes the newest slot, and returns the patterns that it confirms.
    pub(in crate::monitor) fn push<'a>(
        &mut self,
        history: &History,
        known: impl Iterator<Item = &'a Pattern> + Clone,
    ) -> Vec<Finding<Pattern>> {
        let known_lines = known
            .filter_map(|known| if let Pattern::Line(line) = known { Some(line) } else { None });
        let mut findings = Vec::new();
        findings.extend(self.holds.push(history).map(|found| found.map(Pattern::Hold)));
        findings.extend(self.reactions.push(history).map(|found| found.map(Pattern::Reaction)));
        findings
            .extend(self.lines.push(history, &known_lines).map(|found| found.map(Pattern::Line)));
        findings.extend(self.trains.push(history).map(|found| found.map(Pattern::Train)));
        let scatter = self.scatters.as_mut().and_then(|search| search.push(history));
        findings.extend(scatter.map(|found| found.map(Pattern::Scatter)));
        findings
    }
}
