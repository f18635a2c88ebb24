//! `recognize --format summary`: episodes as they end, then totals and caveats.

use std::io::{LineWriter, Write, stdout};

use anyhow::Result;
use jamscope::data::{Header, Kind, Levels, Row};
use jamscope::sim::policy::Idle;
use jamscope::{Episode, Episodes, Evidence, Model, Verdict};

use crate::output::listed;

/// The bands that the built-in model was trained on.
const TRAINED_BANDS: std::ops::RangeInclusive<usize> = 6..=256;

pub(crate) struct Summary {
    header: Header,
    is_builtin: bool,
    episodes: Episodes,
    printed: bool,
    /// Each class and its slots; `unknown` comes last.
    counts: Vec<(String, u64)>,
    /// Slots in which the network transmitted, and those in which its channels were observed.
    sending: u64,
    watched: u64,
}

impl Summary {
    pub(crate) fn new(model: &Model, header: &Header) -> Self {
        let names = model.classes().iter().cloned().chain([Verdict::UNKNOWN.to_owned()]);
        Self {
            header: header.clone(),
            is_builtin: model.weights() == Model::builtin().weights(),
            episodes: Episodes::new(model.classes(), header.labels.len()),
            printed: false,
            counts: names.map(|name| (name, 0)).collect(),
            sending: 0,
            watched: 0,
        }
    }

    pub(crate) fn push(&mut self, row: &Row, verdict: &Verdict) -> Result<()> {
        self.counts[verdict.class.unwrap_or(verdict.classes.len())].1 += 1;
        self.sending += u64::from(!row.slot.users.is_empty());
        self.watched += u64::from(row.slot.users.overlap(&row.slot.observed) > 0);
        self.episodes.push(row, verdict).map_or(Ok(()), |episode| self.print(&episode))
    }

    pub(crate) fn finish(mut self, levels: Option<Levels>) -> Result<()> {
        self.episodes.clone().finish().iter().try_for_each(|episode| self.print(episode))?;
        let (Header { kind, labels, .. }, mut out) = (&self.header, stdout().lock());
        let slots: u64 = self.counts.iter().map(|(_, count)| count).sum();
        let (first, last) = (&labels[0], &labels[labels.len() - 1]);
        writeln!(
            out,
            "\nRead {kind}: {slots} slots, {} channels ({first} to {last}{}).",
            labels.len(),
            self.unit()
        )?;
        if let Some(Levels { floor, threshold, .. }) = levels {
            writeln!(
                out,
                "The floor is at {floor:.1} dB; \
                 above the threshold of {threshold:.1} dB a channel counts as jammed."
            )?;
        }
        writeln!(out, "\n{:18}{:>9}{:>8}", "verdict", "slots", "share")?;
        for (name, count) in self.counts.iter().filter(|(_, count)| *count > 0) {
            writeln!(out, "{name:18}{count:>9}{:>7.1}%", 100.0 * *count as f64 / slots as f64)?;
        }
        self.caveats(slots, levels).try_for_each(|caveat| writeln!(out, "\n{caveat}"))?;
        Ok(())
    }

    fn caveats(&self, slots: u64, levels: Option<Levels>) -> impl Iterator<Item = &'static str> {
        let Header { labels, has_users, .. } = &self.header;
        let idle =
            self.counts.iter().any(|(name, count)| name == Idle::NAME && 10 * count > 9 * slots);
        let caveats = [
            (
                levels.is_some_and(|levels| levels.faint_carrier),
                "A wide, steady carrier below the threshold also counted as jamming. A receiver\n\
                 whose gain peaks mid-band looks the same; --threshold leaves it out.",
            ),
            (
                slots < 2 * Episodes::SETTLED as u64,
                "The recording is too short to judge: a policy can take 20 slots to show.",
            ),
            (
                idle && levels.is_some(),
                "Little or nothing stands out from the floor. A band that is jammed evenly and\n\
                 throughout looks the same; only --threshold can tell the two apart.",
            ),
            (
                !has_users && levels.is_some(),
                "Without --schedule, reactive policies could not be checked, and the network's\n\
                 own traffic counts as interference.",
            ),
            (
                !has_users && levels.is_none(),
                "Without user columns, reactive policies could not be checked.",
            ),
            (
                self.sending > 0 && self.watched == 0,
                "The network's own channels were never observed, so a fast reactive jammer\n\
                 would not show, and a quiet band is unknown. A `delivered` column would tell.",
            ),
            (
                self.is_builtin && !TRAINED_BANDS.contains(&labels.len()),
                "The built-in model was trained on 6 to 256 channels; outside that, treat it with care.",
            ),
        ];
        caveats.into_iter().filter_map(|(applies, text)| applies.then_some(text))
    }

    fn print(&mut self, episode: &Episode) -> Result<()> {
        let Episode { start, end, policy, confidence, evidence, .. } = episode;
        let mut out = LineWriter::new(stdout().lock());
        if !std::mem::replace(&mut self.printed, true) {
            writeln!(
                out,
                "{:>8} {:>8}  {:18}{:>10}  evidence",
                "start", "end", "policy", "confidence"
            )?;
        }
        let confidence = policy.as_ref().map(|_| format!("{confidence:.2}")).unwrap_or_default();
        let (policy, evidence) =
            (policy.as_deref().unwrap_or(Verdict::UNKNOWN), self.describe(evidence));
        write!(
            out,
            "{:>8} {:>8}  {policy:18}{confidence:>10}  {evidence}",
            start.index, end.index
        )?;
        Ok(if start.time.is_empty() {
            writeln!(out)
        } else {
            writeln!(out, "; from {} to {}", start.time, end.time)
        }?)
    }

    fn describe(&self, evidence: &Evidence) -> String {
        let named = |channels| format!("{}{}", listed(channels, &self.header.labels), self.unit());
        match evidence {
            Evidence::Steady(channels) => format!("steady on {}", named(channels)),
            Evidence::Holds { longest, slots } => {
                format!("holds, then moves; longest on {}, for {slots} slots", named(longest))
            }
            Evidence::Sweep { width, steps, dwell } => {
                let steps: Vec<_> = steps
                    .iter()
                    .map(|step| format!("{:+}", (step * 10.0).round() / 10.0))
                    .collect();
                let steps = if steps.is_empty() { "varies".into() } else { steps.join(" and ") };
                let pace =
                    if *dwell > 1 { format!(", every {dwell} slots") } else { String::new() };
                format!("width {width}, step {steps}{pace}")
            }
            Evidence::Reaction { delay, share } => {
                format!("delay {delay}, hits {:.0}% of the channels used", 100.0 * share)
            }
            Evidence::Occupancy(channels) => format!("{channels:.2} channels jammed per slot"),
        }
    }

    fn unit(&self) -> &'static str {
        if self.header.kind == Kind::Sweep { " MHz" } else { "" }
    }
}
