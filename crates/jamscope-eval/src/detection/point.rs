//! The rules for "found" and "named", which are the same for every detector.

use super::alarm::Alarm;
use super::site::JAMMED;
use crate::{Attack, Interval};

/// How a detector did against one jammer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trial {
    /// The slots from the jammer's first to the first event raised while it was on. With no such
    /// event, the jammer was not found.
    pub delay: Option<usize>,
    /// Whether it was found, and the events since its first slot are one for each of
    /// [`Attack::policies`] and no more.
    pub is_named: bool,
}

impl Trial {
    /// Scores the events of a run in which `attack` was on in the slots [`JAMMED`].
    pub fn score(attack: Attack, alarms: &[Alarm]) -> Self {
        let since = || alarms.iter().filter(|alarm| alarm.slot >= JAMMED.start);
        let first = since().map(|alarm| alarm.slot).filter(|slot| JAMMED.contains(slot)).min();
        let mut policies: Vec<_> = since().map(|alarm| alarm.policy.as_deref()).collect();
        policies.sort_unstable();
        let is_right = policies.into_iter().eq(attack.policies().iter().copied().map(Some));
        Self { delay: first.map(|slot| slot - JAMMED.start), is_named: first.is_some() && is_right }
    }
}

/// The trials of one kind of jammer at one strength.
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// The kind of jammer.
    pub attack: Attack,
    /// Its power in each channel that it jams, in dB above the noise.
    pub level_db: f64,
    /// One trial on each band.
    pub trials: Vec<Trial>,
}

impl Point {
    /// The share of the jammers that were found.
    pub fn found(&self) -> Interval {
        Interval::of(self.trials.iter().map(|trial| f64::from(trial.delay.is_some())))
    }

    /// The share of all the jammers that were found and named rightly.
    pub fn named(&self) -> Interval {
        Interval::of(self.trials.iter().map(|trial| f64::from(trial.is_named)))
    }

    /// The median delay of those that were found, in slots. Of two middle values it is the greater.
    pub fn median_delay(&self) -> Option<usize> {
        let mut delays: Vec<_> = self.trials.iter().filter_map(|trial| trial.delay).collect();
        delays.sort_unstable();
        delays.get(delays.len() / 2).copied()
    }

    /// A Markdown table, with a row for each attack and a column for each level. Each cell has the
    /// shares found and named in percent and then the median delay, as `98.5 / 95.0 / 12`.
    pub fn table(points: &[Self]) -> String {
        let rows = || points.chunk_by(|a, b| a.attack == b.attack);
        let line = |first: &str, row: &[Self], cell: fn(&Self) -> String| {
            let cells: Vec<_> = row.iter().map(cell).collect();
            format!("| {first} | {} |\n", cells.join(" | "))
        };
        let Some(top) = rows().next() else { return String::new() };
        let header = line("jammer", top, |point| format!("{} dB", point.level_db));
        let rule = "|---".repeat(top.len() + 1) + "|\n";
        let body = rows().map(|row| line(row[0].attack.name(), row, Self::cell));
        [header, rule].into_iter().chain(body).collect()
    }

    fn cell(&self) -> String {
        let delay = self.median_delay().map_or("-".into(), |slots| slots.to_string());
        format!("{:.1} / {:.1} / {delay}", 100.0 * self.found().mean, 100.0 * self.named().mean)
    }
}
