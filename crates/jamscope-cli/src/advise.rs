use std::io::{Write, stdout};

use anyhow::{Context, Result};
use jamscope::data::{Header, Reader};
use jamscope::defence::{Advice, Advisor, Defender, Request};
use jamscope::io::escape_formula;
use jamscope::{ChannelPlan, ChannelSet, Model};
use serde::Serialize;

use crate::args::{Input, Network, Seeded};
use crate::output::{PerSlot, Rows, listed};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Advice after the last slot, or after each
    #[arg(long, value_enum, default_value = "summary")]
    format: PerSlot,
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
    network: Network,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let model = self.network.load()?;
        self.input.read(|reader| self.advise(&model, reader))
    }

    fn advise(&self, model: &Model, reader: &mut Reader) -> Result<()> {
        let header = reader.header().clone();
        let channels = header.plan.channels();
        model.check_input(channels, header.has_users)?;
        let request = Request::new(channels, self.users)
            .with_allowed(self.allowed(&header.plan)?)
            .with_decoys(self.decoys);
        let defender = Defender::new(model, request, self.seed.root())?;
        let mut advisor = Advisor::with_defender(defender, self.min_channels)?;

        let labelled = |set: &ChannelSet| -> Vec<_> {
            set.iter().map(|channel| header.labels[channel].as_str()).collect()
        };
        let mut rows = Rows::new(reader.source().is_live());
        let mut columns = Some(["slot", "policy", "use", "avoid", "decoys", "map", "reason"]);
        let mut slot = 0;
        while let Some(row) = reader.next_row()? {
            slot = row.index;
            if let Err(error) = model.encoding().check(&row.slot, channels, slot) {
                return Err(reader.blame(error).into());
            }
            advisor.observe(&row.slot)?;
            match self.format {
                PerSlot::Summary => {}
                PerSlot::Jsonl => rows.json(&Line::new(slot, advisor.advice(), labelled))?,
                PerSlot::Csv => {
                    columns.take().map(|columns| rows.csv(columns)).transpose()?;
                    let cell = |set: &_| escape_formula(&labelled(set).join(" ")).into_owned();
                    let line = Line::new(slot, advisor.advice(), cell);
                    rows.csv(Line { policy: escape_formula(&line.policy).into_owned(), ..line })?;
                }
            }
        }
        if self.format == PerSlot::Summary {
            summary(slot, &advisor, &header)?;
        }
        rows.flush()
    }

    /// The channels that `--allow` names, or all of them.
    fn allowed(&self, plan: &ChannelPlan) -> Result<ChannelSet> {
        if self.allow.is_empty() {
            return Ok(ChannelSet::full(plan.channels()));
        }
        let mut allowed = ChannelSet::empty(plan.channels());
        for item in &self.allow {
            allowed |=
                &plan.select(item).with_context(|| format!("--allow names {}", item.trim()))?;
        }
        Ok(allowed)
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

fn summary(slot: u64, advisor: &Advisor, header: &Header) -> Result<()> {
    let Advice { policy, channels, avoid, decoys, map, reason, .. } = advisor.advice();
    let unit = if header.plan.frequencies().is_some() { " (MHz)" } else { "" };
    let list = |set| listed(set, &header.labels);
    let mut out = stdout().lock();
    writeln!(out, "After slot {slot} the verdict is {policy}: {reason}.\n")?;
    writeln!(out, "use next{unit}: {}\navoid next{unit}: {}", list(&channels), list(&avoid))?;
    if !decoys.is_empty() {
        writeln!(out, "decoys{unit}: {}", list(&decoys))?;
    }
    writeln!(out, "\nchannel map{unit}: {}\n{}", list(&map), advisor.map_effect())?;
    if !header.has_users {
        eprintln!("note: without the network's own channels, no reaction could be seen");
    }
    Ok(())
}
