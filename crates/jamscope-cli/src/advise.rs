//! `jamscope advise`.

use std::io::{Write, stdout};

use anyhow::Result;
use jamscope::data::Reader;
use jamscope::defence::{Advice, Advisor, Defender, Request};
use jamscope::io::escape_formula;
use jamscope::monitor::{Event, Step};
use jamscope::{ChannelPlan, ChannelSet, Model, Note, Verdict};
use jamscope_eval::Findings;
use jamscope_eval::wording::harmless;
use serde::Serialize;

use crate::args::Seeded;
use crate::input::select;
use crate::output::Rows;
use crate::watch::{Flags, Printer, Watch};

const CSV_HEADER: [&str; 7] = ["slot", "policy", "use", "avoid", "decoys", "map", "reason"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Advice after the last slot, or after each
    #[arg(long, value_enum, default_value = "summary")]
    format: Format,
    /// Channels that the network needs in a slot
    #[arg(long, value_name = "N", default_value_t = 1)]
    users: usize,
    /// Decoy transmissions that may be spent in a slot, against a fast reactive jammer
    #[arg(long, value_name = "D", default_value_t = 0)]
    decoys: usize,
    /// The channels that may be used, by label or range, such as 11,15-20 [default: all]
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    allow: Vec<String>,
    /// The fewest channels that the channel map may hold [default: as many as the users]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_channels: usize,
    #[command(flatten)]
    seed: Seeded,
    #[command(flatten)]
    watch: Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Summary,
    Csv,
    Jsonl,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        self.watch.check(&[])?;
        let watch = Watch::new(&self.watch)?;
        self.watch.input.read(|reader| {
            let header = reader.header();
            watch.model().check_input(header.plan.channels(), header.has_users)?;
            let mut printer = AdvicePrinter {
                advisor: self.advisor(watch.model(), &header.plan)?,
                plan: header.plan.clone(),
                format: self.format,
                rows: Rows::new(reader.source().is_live()),
                slot: 0,
                has_readings: false,
            };
            watch.run(reader, &mut printer, |_, _| Ok(()))
        })
    }

    fn advisor(&self, model: &Model, plan: &ChannelPlan) -> Result<Advisor> {
        let mut request = Request::new(plan.channels(), self.users).with_decoys(self.decoys);
        if let Some(allowed) = select(plan, "--allow", &self.allow)? {
            request.allowed = allowed;
        }
        if let Some(ignored) = self.watch.ignored(plan)? {
            request.allowed -= &ignored;
        }
        let defender = Defender::new(model, request, self.seed.root())?;
        Ok(Advisor::with_defender(defender, self.min_channels)?)
    }
}

struct AdvicePrinter {
    advisor: Advisor,
    plan: ChannelPlan,
    format: Format,
    rows: Rows,
    slot: u64,
    /// Whether the receiver is working. A few lost slots do not change that.
    has_readings: bool,
}

impl Printer for AdvicePrinter {
    fn slot(&mut self, step: &Step) -> Result<()> {
        let is_death =
            |event: &Event| matches!(event, Event::Note(Note::NoReadings { last: None, .. }));
        self.has_readings |= !step.row.slot.observed.is_empty();
        self.has_readings &= !step.events.iter().any(is_death);
        self.slot = step.row.index;
        self.advisor.follow(step);

        let labels = self.plan.labels();
        let labelled =
            |set: &ChannelSet| -> Vec<_> { set.iter().map(|c| labels[c].as_str()).collect() };
        match self.format {
            Format::Summary => Ok(()),
            Format::Jsonl => {
                let line = Line::new(self.slot, self.advice(), labelled);
                self.rows.json(&TimedLine { line, time: &step.row.time })
            }
            Format::Csv => {
                let cell = |set: &_| escape_formula(&labelled(set).join(" ")).into_owned();
                let mut line = Line::new(self.slot, self.advice(), cell);
                line.policy = escape_formula(&line.policy).into_owned();
                self.rows.csv_of_slot(step.row, CSV_HEADER, line)
            }
        }
    }

    fn finish(&mut self, _: &Findings, _: &Reader) -> Result<()> {
        if self.format == Format::Summary { self.print_summary() } else { self.rows.flush() }
    }
}

impl AdvicePrinter {
    fn advice(&self) -> Advice {
        let mut advice = self.advisor.advice();
        if !self.has_readings {
            for set in
                [&mut advice.channels, &mut advice.avoid, &mut advice.decoys, &mut advice.map]
            {
                set.clear();
            }
            advice.policy = Verdict::UNKNOWN.into();
            advice.reason = "there is no usable reading, so no channel can be advised".into();
        }
        advice
    }

    fn print_summary(&self) -> Result<()> {
        let Advice { policy, channels, avoid, decoys, map, reason, .. } = self.advice();
        let mut out = stdout().lock();
        writeln!(out, "After slot {} the verdict is {}: {reason}.", self.slot, harmless(&policy))?;
        if !self.has_readings {
            return Ok(());
        }
        let list = |set| harmless(&self.plan.list(set));
        writeln!(out, "\nuse next: {}\navoid next: {}", list(&channels), list(&avoid))?;
        if !decoys.is_empty() {
            writeln!(out, "decoys: {}", list(&decoys))?;
        }
        Ok(writeln!(out, "\nchannel map: {}\n{}", list(&map), self.advisor.map_effect())?)
    }
}

/// The advice after one slot, with each set of channels as a `List` of labels.
#[derive(Serialize)]
struct Line<List> {
    slot: u64,
    policy: String,
    #[serde(rename = "use")]
    channels: List,
    avoid: List,
    decoys: List,
    map: List,
    reason: String,
}

impl<List> Line<List> {
    fn new(slot: u64, advice: Advice, list: impl Fn(&ChannelSet) -> List) -> Self {
        let [channels, avoid, decoys, map] =
            [&advice.channels, &advice.avoid, &advice.decoys, &advice.map].map(list);
        Self { slot, policy: advice.policy, channels, avoid, decoys, map, reason: advice.reason }
    }
}

#[derive(Serialize)]
struct TimedLine<'a> {
    #[serde(flatten)]
    line: Line<Vec<&'a str>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    time: &'a str,
}
