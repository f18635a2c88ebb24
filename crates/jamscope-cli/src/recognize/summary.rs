//! `recognize --format summary`: jammers as they end, then what was read, what is usual, and totals.

use std::io::{self, Write, stdout};

use anyhow::Result;
use jamscope::data::{Header, Reader};
use jamscope::monitor::{Event, Jammer};
use jamscope::sense::Levels;
use jamscope_eval::wording::{self, harmless};
use jamscope_eval::{Findings, Total};

use crate::output::COLUMNS;
use crate::watch::Printer;

/// This brings a jammer's further lines under its policy.
const INDENT: &str = "                 ";

pub(super) struct Summary {
    header: Header,
    is_live: bool,
    has_heading: bool,
}

/// A row of the table of jammers.
struct Cells<'a> {
    start: &'a str,
    end: &'a str,
    policy: &'a str,
    confidence: &'a str,
    place: &'a str,
    level: &'a str,
    above_usual: &'a str,
    duty: &'a str,
}

const HEADING: Cells = Cells {
    start: "start",
    end: "end",
    policy: "policy",
    confidence: "confidence",
    place: "place",
    level: "level",
    above_usual: "above usual",
    duty: "duty",
};

impl Printer for Summary {
    fn event(&mut self, event: &Event) -> Result<()> {
        let times = |jammer: &Jammer| wording::times(&jammer.start.time, &jammer.end.time);
        match event {
            Event::Begin(jammer) if self.is_live => {
                let time = &jammer.start.time;
                self.print(jammer, "begins", (!time.is_empty()).then(|| format!("since {time}")))?;
            }
            Event::End { jammer, is_open } => {
                let still_on = is_open.then(|| "still on at the end".to_owned());
                let remarks = times(jammer).into_iter().chain(still_on);
                self.print(jammer, &jammer.end.index.to_string(), remarks)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, findings: &Findings, reader: &Reader) -> Result<()> {
        let out = &mut stdout().lock();
        if self.has_heading {
            writeln!(out)?;
        }
        writeln!(out, "{}", findings.conclusion())?;
        writeln!(out, "Read {}: {}.", reader.source().description(), harmless(&findings.extent()))?;
        if let Some(times) = findings.times() {
            writeln!(out, "It runs {}.", harmless(&times))?;
        }
        // Against the usual, the sensor's own threshold has played no part.
        let levels = reader.levels().filter(|_| findings.floors().is_empty());
        if let Some(Levels { floor, threshold, .. }) = levels {
            writeln!(
                out,
                "The floor is at {floor:.1} dB; \
                 above the threshold of {threshold:.1} dB a channel counts as jammed."
            )?;
        }
        print_occupants(out, findings)?;
        Ok(print_totals(out, findings)?)
    }
}

impl Summary {
    pub(super) fn new(header: &Header, is_live: bool) -> Self {
        Self { header: header.clone(), is_live, has_heading: false }
    }

    /// Prints a jammer's row. Its evidence and the remarks follow, on as few lines as they fit.
    fn print(
        &mut self,
        jammer: &Jammer,
        end: &str,
        remarks: impl IntoIterator<Item = String>,
    ) -> io::Result<()> {
        let out = &mut stdout().lock();
        if !std::mem::replace(&mut self.has_heading, true) {
            let evidence = if self.header.has_power { "" } else { "  evidence" };
            writeln!(out, "{}{evidence}", self.row(&HEADING))?;
        }
        let plan = &self.header.plan;
        let row = self.row(&Cells {
            start: &jammer.start.index.to_string(),
            end,
            policy: jammer.title(),
            confidence: &format!("{:.2}", jammer.confidence),
            place: &wording::place(plan, jammer.span()),
            level: &jammer.level.map(wording::decibels).unwrap_or_default(),
            above_usual: &jammer.above_usual.map(wording::decibels).unwrap_or_default(),
            duty: &wording::percent(jammer.duty),
        });
        let evidence = harmless(&jammer.describe(plan));
        let remarks = harmless(&remarks.into_iter().collect::<Vec<_>>().join("; "));
        let details =
            if remarks.is_empty() { evidence.clone() } else { format!("{evidence}; {remarks}") };
        let layouts = [format!("{row}  {details}"), format!("{row}\n{INDENT}{details}")];
        let fits = |text: &&String| text.lines().all(|line| line.chars().count() <= COLUMNS);
        if let Some(text) = layouts.iter().find(fits) {
            return writeln!(out, "{text}");
        }
        let indented =
            textwrap::Options::new(COLUMNS).initial_indent(INDENT).subsequent_indent(INDENT);
        let details = format!("{evidence}\n{remarks}");
        writeln!(out, "{row}\n{}", textwrap::fill(details.trim_end(), indented))
    }

    fn row(&self, cells: &Cells) -> String {
        let Cells { start, end, policy, confidence, place, level, above_usual, duty } = cells;
        let [policy, place] = [policy, place].map(|text| harmless(text));
        let measures = if self.header.has_power {
            format!("{place:26}{level:>9}{above_usual:>13} ")
        } else {
            format!("{place:8}")
        };
        format!("{start:>7} {end:>7}  {policy:17}{confidence:>10}  {measures} {duty:>4}")
    }
}

/// The rows are indented, so that only a line of the totals starts with a verdict.
fn print_occupants(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    if !findings.occupants().is_empty() {
        writeln!(out, "\n{:12}{:26}{:>9}{:>6}", "usual", "place", "level", "duty")?;
    }
    for occupant in findings.occupants() {
        writeln!(
            out,
            "  {:10}{:26}{:>9}{:>6}",
            wording::occupant_kind(occupant),
            harmless(&wording::place(&findings.header().plan, occupant.channels.clone())),
            wording::decibels(occupant.level),
            wording::percent(occupant.duty)
        )?;
    }
    Ok(())
}

fn print_totals(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    writeln!(out, "\n{:18}{:>9}{:>8}", "verdict", "slots", "share")?;
    for Total { verdict, slots, share, .. } in findings.totals() {
        writeln!(out, "{:18}{slots:>9}{:>7.1}%", harmless(verdict), 100.0 * share)?;
    }
    Ok(())
}
