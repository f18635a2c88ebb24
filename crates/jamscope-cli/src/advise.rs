use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use jamscope::Model;
use jamscope::data::{Hertz, Kind, Reader, inert};
use jamscope::defence::{ChannelMap, Choice, Defender, Request};
use jamscope::sim::ChannelSet;
use jamscope::sim::policy::Idle;
use serde::Serialize;

use crate::args::{Input, Network, Seeded};
use crate::output::{PerSlot, Rows, listed};

/// The risk from which a channel is listed as one to avoid.
const RISKY: f32 = 0.25;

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

/// The advice after one slot.
#[derive(Serialize)]
struct Advice<'a, List> {
    slot: u64,
    policy: &'a str,
    r#use: List,
    avoid: List,
    decoys: List,
    map: List,
    reason: String,
}

impl<'a, List> Advice<'a, List> {
    fn new(
        slot: u64,
        policy: &'a str,
        (defender, choice): (&Defender, &Choice),
        map: &ChannelMap,
        list: impl Fn(&ChannelSet) -> List,
    ) -> Self {
        let risky = defender.risk().iter().enumerate().filter(|(_, risk)| **risk >= RISKY);
        let mut avoid = ChannelSet::of(choice.channels.band(), risky.map(|(channel, _)| channel));
        let mut reason = defender.reason();
        if avoid.overlap(&choice.channels) > 0 {
            reason += "; too few allowed channels are clear, so a risky one must be used";
        }
        avoid -= &choice.channels;
        let [r#use, avoid, decoys, map] =
            [&choice.channels, &avoid, &choice.decoys, map.channels()].map(list);
        Self { slot, policy, r#use, avoid, decoys, map, reason }
    }
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let model = self.network.load()?;
        self.input.read(|reader| self.advise(&model, reader))
    }

    fn advise(&self, model: &Model, reader: &mut Reader) -> Result<()> {
        let header = reader.header().clone();
        model.check_file(&header)?;
        let (labels, allowed) = (&header.labels, allowed(&self.allow, &header.labels)?);
        let request = Request { allowed: allowed.clone(), users: self.users, decoys: self.decoys };
        let mut defender = Defender::new(model, request, self.seed.root())?;
        let minimum = self.min_channels.max(self.users);
        let mut map = ChannelMap::new(allowed, minimum)?;

        let named = |set: &ChannelSet| {
            set.iter().map(|channel| labels[channel].as_str()).collect::<Vec<_>>()
        };
        let mut rows = Rows::new(reader.is_live());
        let mut columns = Some(["slot", "policy", "use", "avoid", "decoys", "map", "reason"]);
        let (mut slot, mut policy, mut choice) = (0, String::new(), defender.choose().clone());
        while let Some(row) = reader.next_row()? {
            if let Err(error) = model.encoding().check(&row.slot, row.index) {
                return Err(reader.blame(error).into());
            }
            defender.observe(&row.slot)?.policy().clone_into(&mut policy);
            map.observe(&row.slot);
            // Also for a summary, which is then the last row of the other formats.
            (slot, choice) = (row.index, defender.choose().clone());
            match self.format {
                PerSlot::Summary => {}
                PerSlot::Jsonl => {
                    rows.json(&Advice::new(slot, &policy, (&defender, &choice), &map, named))?
                }
                PerSlot::Csv => {
                    columns.take().map(|columns| rows.csv(columns)).transpose()?;
                    rows.csv(Advice::new(
                        slot,
                        &inert(&policy),
                        (&defender, &choice),
                        &map,
                        |set| inert(&named(set).join(" ")).into_owned(),
                    ))?;
                }
            }
        }
        if self.format == PerSlot::Summary {
            let unit = if header.kind == Kind::Sweep { " (MHz)" } else { "" };
            summary(
                &Advice::new(slot, &policy, (&defender, &choice), &map, |set| listed(set, labels)),
                (&map, minimum),
                unit,
            )?;
            if !header.has_users {
                eprintln!("note: without the network's own channels, no reaction could be seen");
            }
        }
        rows.flush()
    }
}

fn summary(
    advice: &Advice<String>,
    (map, minimum): (&ChannelMap, usize),
    unit: &str,
) -> Result<()> {
    let Advice { slot, policy, r#use, avoid, decoys, map: allowed, reason } = advice;
    let mut out = stdout().lock();
    writeln!(out, "After slot {slot} the verdict is {policy}: {reason}.\n")?;
    writeln!(out, "use next{unit}: {use}\navoid next{unit}: {avoid}", r#use = r#use)?;
    if decoys != "none" {
        writeln!(out, "decoys{unit}: {decoys}")?;
    }
    writeln!(out, "\nchannel map{unit}: {allowed}")?;
    let (within, overall) = map.jammed_shares();
    Ok(if within < 0.9 * overall {
        writeln!(
            out,
            "Lately {:.0}% of the map was jammed, against {:.0}% of all allowed channels.",
            100.0 * within,
            100.0 * overall
        )
    } else if *policy == Idle::NAME {
        writeln!(out, "No channel needs to be left out.")
    } else if map.channels().len() == minimum {
        writeln!(out, "A map cannot help here: it may not be made any smaller.")
    } else {
        writeln!(
            out,
            "A map cannot help here: no allowed channel has stayed clearly worse than the rest."
        )
    }?)
}

/// The channels that `--allow` names, or all of them.
fn allowed(items: &[String], labels: &[String]) -> Result<ChannelSet> {
    let mut set = ChannelSet::of(labels.len(), (0..labels.len()).filter(|_| items.is_empty()));
    for item in items.iter().map(|item| item.trim()) {
        if let Some(channel) = labels.iter().position(|label| label.eq_ignore_ascii_case(item)) {
            set.insert(channel);
            continue;
        }
        let absent = || format!("--allow names {item}, and there is no such channel");
        let (low, high) = item.split_once(['-', ':']).unwrap_or((item, item));
        // A sweep log's labels are in MHz.
        let number = |text: &str| {
            let in_mhz = || text.parse().ok().map(|Hertz(hz)| hz.round() / 1e6);
            text.trim().parse().ok().or_else(in_mhz).with_context(absent)
        };
        let range = number(low)?..=number(high)?;
        let mut within = (0..labels.len())
            .filter(|&c| labels[c].parse().is_ok_and(|label| range.contains(&label)))
            .peekable();
        ensure!(within.peek().is_some(), absent());
        set.extend(within);
    }
    Ok(set)
}
