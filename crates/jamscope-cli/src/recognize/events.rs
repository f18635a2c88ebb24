//! `recognize --format events`: a line of JSON for each event.

use std::ops::Range;

use anyhow::Result;
use jamscope::data::Reader;
use jamscope::monitor::{Event, Jammer, Occupant, Step};
use jamscope::{ChannelPlan, Note, Stamp};
use jamscope_eval::{Findings, wording};
use serde::Serialize;

use crate::output::{Rows, rounded};
use crate::watch::Printer;

pub(super) struct Events {
    rows: Rows,
    plan: ChannelPlan,
    /// Each channel's label as a number or, unless all labels are numbers, its place from 1.
    numbers: Vec<f64>,
    /// The slot that was last read.
    now: Stamp,
}

impl Printer for Events {
    fn slot(&mut self, step: &Step) -> Result<()> {
        self.now.index = step.row.index;
        self.now.time.clone_from(&step.row.time);
        Ok(())
    }

    fn event(&mut self, event: &Event) -> Result<()> {
        let line = match event {
            Event::Begin(jammer) => Line::Begin(self.jammer(jammer)),
            Event::Update(jammer) => Line::Update(self.jammer(jammer)),
            Event::End { jammer, is_open } => {
                Line::End { jammer: self.jammer(jammer), end: End::at(&jammer.end), open: *is_open }
            }
            Event::Usual(occupant) => self.usual(occupant),
            Event::Note(note) => self.note(note),
            _ => return Ok(()),
        };
        self.rows.json(&line)
    }

    fn prints_notes(&self) -> bool {
        true
    }

    fn finish(&mut self, _: &Findings, _: &Reader) -> Result<()> {
        self.rows.flush()
    }
}

impl Events {
    pub(super) fn new(plan: &ChannelPlan) -> Self {
        let as_number = |label: &String| label.parse().ok().filter(|n: &f64| n.is_finite());
        let labels: Option<_> = plan.labels().iter().map(as_number).collect();
        let numbers = labels.unwrap_or_else(|| (1..=plan.channels()).map(|n| n as f64).collect());
        // Events are few, so even a stored file's are sent on at once.
        Self { rows: Rows::new(true), plan: plan.clone(), numbers, now: Stamp::default() }
    }

    fn jammer(&self, jammer: &Jammer) -> JammerFields {
        let sweep_rate = jammer.evidence.sweep_rate(&self.plan, jammer.slot_seconds);
        let period = jammer.evidence.period(&self.plan);
        JammerFields {
            id: jammer.id,
            slot: self.now.index,
            time: self.now.time.clone(),
            start: Start::at(&jammer.start),
            policy: jammer.policy.clone(),
            confidence: rounded(jammer.confidence),
            place: self.place(jammer.span()),
            level: jammer.level.map(decibels),
            above_usual: jammer.above_usual.map(decibels),
            duty: rounded(jammer.duty),
            evidence: jammer.describe(&self.plan),
            sweep_rate: sweep_rate.map(|hertz| rounded(hertz / 1e6)),
            period: period.map(rounded),
            period_seconds: period.zip(jammer.slot_seconds).map(|(n, each)| rounded(n * each)),
        }
    }

    fn usual(&self, occupant: &Occupant) -> Line {
        Line::Usual {
            place: self.place(occupant.channels.clone()),
            level: decibels(occupant.level),
            duty: rounded(occupant.duty),
            steady: occupant.is_steady,
        }
    }

    fn note(&self, note: &Note) -> Line {
        let (start, end) = match note {
            Note::Outage { before, after, .. } => (Some(before), Some(after)),
            Note::NoReadings { first, last } => (Some(first), last.as_ref()),
            Note::BandShifted { at, .. } => (Some(at), None),
            _ => (None, None),
        };
        let channels = match note {
            Note::UnreadChannels { channels } => channels.iter().map(|c| self.numbers[c]).collect(),
            _ => Vec::new(),
        };
        Line::Note {
            kind: note.kind(),
            text: wording::note(note, &self.plan),
            start: start.map(Start::at),
            end: end.map(End::at),
            channels,
        }
    }

    fn place(&self, channels: Range<usize>) -> Place {
        if let Some(mhz) = wording::megahertz(&self.plan, channels.clone()) {
            return Place { low: mhz.start, high: mhz.end };
        }
        let first = self.numbers[channels.start];
        let last = self.numbers[channels.end - 1];
        Place { low: first.min(last), high: first.max(last) }
    }
}

/// A level to the hundredth of a dB, which is as fine as the sweep tools write it.
fn decibels(level: f32) -> f64 {
    (f64::from(level) * 100.0).round() / 100.0
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Line {
    Begin(JammerFields),
    Update(JammerFields),
    End {
        #[serde(flatten)]
        jammer: JammerFields,
        #[serde(flatten)]
        end: End,
        open: bool,
    },
    Usual {
        #[serde(flatten)]
        place: Place,
        level: f64,
        duty: f64,
        steady: bool,
    },
    Note {
        kind: &'static str,
        text: String,
        #[serde(flatten)]
        start: Option<Start>,
        #[serde(flatten)]
        end: Option<End>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        channels: Vec<f64>,
    },
}

#[derive(Serialize)]
struct JammerFields {
    id: u64,
    slot: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    time: String,
    #[serde(flatten)]
    start: Start,
    policy: String,
    confidence: f64,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    above_usual: Option<f64>,
    duty: f64,
    evidence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep_rate: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period_seconds: Option<f64>,
}

#[derive(Serialize)]
struct Place {
    low: f64,
    high: f64,
}

#[derive(Serialize)]
struct Start {
    #[serde(rename = "start")]
    slot: u64,
    #[serde(rename = "start_time", skip_serializing_if = "String::is_empty")]
    time: String,
}

impl Start {
    fn at(stamp: &Stamp) -> Self {
        Self { slot: stamp.index, time: stamp.time.clone() }
    }
}

#[derive(Serialize)]
struct End {
    #[serde(rename = "end")]
    slot: u64,
    #[serde(rename = "end_time", skip_serializing_if = "String::is_empty")]
    time: String,
}

impl End {
    fn at(stamp: &Stamp) -> Self {
        Self { slot: stamp.index, time: stamp.time.clone() }
    }
}
