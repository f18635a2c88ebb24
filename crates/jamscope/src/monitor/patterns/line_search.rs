//! The search for sweeps.

use smallvec::SmallVec;

use super::finding::Finding;
use super::line::{LONGEST_DWELL, Line};
use crate::monitor::history::{Block, History, MAX_SEEDS};

/// The most lines that are tried at once.
const MAX_CANDIDATES: usize = 48;
/// No line is tried from a cell that traffic has more often than this. A sweep soon meets a rarer one.
const LEAST_RARITY: f32 = 15.0;
/// A line must cross this share of the band, unless it runs where traffic is rare. A swept analyser
/// draws slanted lines from Wi-Fi's beacons, but only within one Wi-Fi channel.
const LEAST_TRAVEL: f32 = 1.0 / 3.0;

#[derive(Debug, Clone)]
struct Candidate {
    line: Line,
    score: f32,
    /// The hits on cells that are rare here.
    rare_hits: u32,
}

#[derive(Debug, Clone)]
pub(super) struct LineSearch {
    candidates: Vec<Candidate>,
    threshold: f32,
}

impl LineSearch {
    pub(super) fn new(threshold: f32) -> Self {
        // About two new lines are tried in each slot of a busy band.
        Self { candidates: Vec::with_capacity(MAX_CANDIDATES), threshold: threshold + 2_f32.ln() }
    }

    /// `known` are the sweeps that are being followed. A line as fast as one is easier to believe.
    pub(super) fn push<'a>(
        &mut self,
        history: &History,
        known: &(impl Iterator<Item = &'a Line> + Clone),
    ) -> Option<Finding<Line>> {
        let now = history.now();
        self.candidates.retain_mut(|candidate| {
            let ratio = candidate.line.advance(now, false);
            candidate.score += ratio;
            let place = candidate.line.centre as usize % now.channels();
            candidate.rare_hits +=
                u32::from(ratio > 1.0 && now.hot(place).is_some() && now.rarity(place) >= 100.0);
            candidate.score >= 0.0 && candidate.line.step.abs() > 0.5
        });
        let is_confirmed = |candidate: &Candidate| {
            let Candidate { line, score, rare_hits } = candidate;
            let travel = line.hits as f32 * line.step.abs() / now.channels() as f32;
            let is_back = known.clone().any(|other| other.is_as_fast_as(line));
            is_back && *score >= self.threshold / 2.0
                || *score >= self.threshold
                    && (travel >= LEAST_TRAVEL || 3 * rare_hits >= 2 * line.hits)
        };
        if let Some(found) = self.candidates.iter().position(is_confirmed) {
            let line = self.candidates.swap_remove(found).line;
            self.candidates.retain(|other| (other.line.centre - line.centre).abs() > line.width);
            return Some(line.trace_back(history));
        }
        self.seed(history);
        None
    }

    /// Tries a line to each new block from each like block of the last slot, or that stayed until then.
    fn seed(&mut self, history: &History) {
        let now = history.now();
        let is_new = |block: &&Block| {
            let is_followed = |other: &Candidate| {
                other.line.hits >= 3 && (other.line.centre - block.centre()).abs() < 1.0
            };
            let is_common = now.has_power && block.rarity < LEAST_RARITY;
            !is_common && !self.candidates.iter().any(is_followed)
        };
        let blocks: SmallVec<[_; MAX_SEEDS]> = now.seeds.iter().filter(is_new).collect();
        if blocks.is_empty() {
            return;
        }
        for (age, moment) in history.iter().enumerate().skip(1).take(LONGEST_DWELL) {
            let has_stayed =
                |from: &&Block| (1..age).all(|age| history[age].hot(from.peak).is_some());
            for from in moment.seeds.iter().filter(has_stayed) {
                let lines = blocks.iter().filter_map(|to| Line::through(from, to, age, moment));
                let room = MAX_CANDIDATES - self.candidates.len();
                self.candidates.extend(lines.take(room).map(|line| Candidate {
                    line,
                    score: 0.0,
                    rare_hits: 0,
                }));
            }
        }
    }
}
