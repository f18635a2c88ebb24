//! `recognize --format summary`: episodes as they end, then totals and notes.

use std::io::{LineWriter, Write, stdout};

use anyhow::Result;
use jamscope::data::{Header, Reader, Row};
use jamscope::sense::Levels;
use jamscope::{Episode, Episodes, Evidence, Model, Note, Notes, Verdict};

use crate::output::listed;

/// The width of a standard terminal.
const COLUMNS: usize = 80;

pub(crate) struct Summary {
    header: Header,
    episodes: Episodes,
    printed: bool,
    /// The classes and then `unknown`, and the slots that each has had.
    verdicts: Vec<String>,
    counts: Vec<u64>,
    notes: Notes,
}

impl Summary {
    pub(crate) fn new(model: &Model, header: &Header) -> Self {
        let names = model.classes().iter().cloned().chain([Verdict::UNKNOWN.to_owned()]);
        Self {
            header: header.clone(),
            episodes: Episodes::new(model.classes(), header.labels.len()),
            printed: false,
            counts: vec![0; model.classes().len() + 1],
            verdicts: names.collect(),
            notes: Notes::new(model, header),
        }
    }

    pub(crate) fn push(&mut self, row: &Row, verdict: &Verdict) -> Result<()> {
        self.counts[verdict.class.unwrap_or(verdict.classes.len())] += 1;
        self.notes.push(row, verdict);
        self.episodes.push(row, verdict).map_or(Ok(()), |episode| self.print(&episode))
    }

    pub(crate) fn finish(mut self, reader: &Reader) -> Result<()> {
        self.episodes.clone().finish().iter().try_for_each(|episode| self.print(episode))?;
        let kind = reader.source().description();
        let labels = &self.header.labels;
        let mut out = stdout().lock();
        let slots: u64 = self.counts.iter().sum();
        let first = &labels[0];
        let last = &labels[labels.len() - 1];
        writeln!(
            out,
            "\nRead {kind}: {slots} slots, {} channels ({first} to {last}{}).",
            labels.len(),
            self.unit()
        )?;
        if let Some(Levels { floor, threshold, .. }) = reader.levels() {
            writeln!(
                out,
                "The floor is at {floor:.1} dB; \
                 above the threshold of {threshold:.1} dB a channel counts as jammed."
            )?;
        }
        writeln!(out, "\n{:18}{:>9}{:>8}", "verdict", "slots", "share")?;
        for (name, count) in self.verdicts.iter().zip(&self.counts).filter(|(_, count)| **count > 0)
        {
            writeln!(out, "{name:18}{count:>9}{:>7.1}%", 100.0 * *count as f64 / slots as f64)?;
        }
        for note in self.notes.list(reader.levels()) {
            writeln!(out, "\n{}", textwrap::fill(&format!("{note}{}", remedy(&note)), COLUMNS))?;
        }
        Ok(())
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
        let policy = policy.as_deref().unwrap_or(Verdict::UNKNOWN);
        let evidence = self.describe(evidence);
        write!(
            out,
            "{:>8} {:>8}  {policy:18}{confidence:>10}  {evidence}",
            start.index, end.index
        )?;
        Ok(if start.time.is_empty() {
            writeln!(out)
        } else {
            let date = start.time.rfind([' ', 'T']).map_or("", |at| &start.time[..=at]);
            let same_day = end.time.strip_prefix(date).filter(|rest| rest.contains(':'));
            writeln!(out, "; from {} to {}", start.time, same_day.unwrap_or(&end.time))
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
            other => format!("{other:?}"),
        }
    }

    fn unit(&self) -> &'static str {
        if self.header.plan.frequencies().is_some() { " MHz" } else { "" }
    }
}

/// The flag that answers a note, as a sentence to follow it.
fn remedy(note: &Note) -> &'static str {
    match note {
        Note::FaintCarrier => " Give --threshold to leave it out.",
        Note::NothingStandsOut => " Only --threshold can tell the two apart.",
        Note::NoSchedule => " Give one with --schedule.",
        _ => "",
    }
}
