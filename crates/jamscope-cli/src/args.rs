//! The flags that commands share.

use std::fs::File;
use std::io::{Read, read_to_string};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jamscope::Model;
use jamscope::kernel::Precision;
use jamscope::sim::policy::Hold;
use jamscope::sim::{Params, Scenario, Seed};

#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
#[group(id = "simulated")]
pub(crate) struct World {
    /// A scenario in TOML, which the other flags override [default: the paper's world]
    #[arg(long, value_name = "FILE.toml")]
    pub scenario: Option<PathBuf>,
    /// Channels in the band [default: 12]
    #[arg(long, value_name = "L")]
    channels: Option<usize>,
    /// Users, each on a channel of its own [default: 2]
    #[arg(long, value_name = "N")]
    users: Option<usize>,
    /// Slots between the jammer's draws of a policy [default: 45]
    #[arg(long, value_name = "K")]
    switch_every: Option<usize>,
    /// Channels that sweeping and combat jam [default: 3]
    #[arg(long, value_name = "W")]
    width: Option<usize>,
    /// Slots for which combat holds its channels, or "forever" [default: 10]
    #[arg(long, value_name = "M")]
    hold: Option<Hold>,
    /// The probability that a free channel reads as jammed [default: 0]
    #[arg(long, value_name = "P")]
    false_alarm: Option<f64>,
    /// The probability that a jammed channel reads as free [default: 0]
    #[arg(long, value_name = "P")]
    miss: Option<f64>,
}

impl World {
    pub(crate) fn scenario(&self) -> Result<Scenario> {
        let build = || {
            let mut params = match &self.scenario {
                Some(path) => Params::from_toml(&read_scenario(path)?)?,
                None => Params::default(),
            };
            params.channels = self.channels.unwrap_or(params.channels);
            params.users = self.users.unwrap_or(params.users);
            params.switch_every = self.switch_every.unwrap_or(params.switch_every);
            params.width = self.width.unwrap_or(params.width);
            params.hold = self.hold.unwrap_or(params.hold);
            params.sensing.false_alarm = self.false_alarm.unwrap_or(params.sensing.false_alarm);
            params.sensing.miss = self.miss.unwrap_or(params.sensing.miss);
            anyhow::Ok(Scenario::new(params)?)
        };
        match &self.scenario {
            Some(path) => build().with_context(|| path.display().to_string()),
            None => build(),
        }
    }
}

fn read_scenario(path: &Path) -> Result<String> {
    const MAX_BYTES: u64 = 1 << 20;
    let text = read_to_string(File::open(path)?.take(MAX_BYTES + 1))?;
    ensure!(text.len() as u64 <= MAX_BYTES, "a scenario may not be longer than 1 MiB");
    Ok(text)
}

#[derive(clap::Args)]
pub(crate) struct Seeded {
    /// The root of every random draw
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

impl Seeded {
    pub(crate) fn root(&self) -> Seed {
        Seed::new(self.seed)
    }
}

#[derive(clap::Args)]
pub(crate) struct Runs {
    /// Independent runs, over which the 95% intervals are taken
    #[arg(id = "runs", long, value_name = "R", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Slots in each run
    #[arg(long, value_name = "T", default_value_t = 20_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    slots: u32,
    #[command(flatten)]
    seed: Seeded,
}

impl Runs {
    pub(crate) fn count(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots as usize
    }

    /// A stream that `train` never draws from.
    pub(crate) fn seed(&self) -> Seed {
        self.seed.root().child(u64::MAX - 1)
    }
}

#[derive(clap::Args)]
pub(crate) struct Network {
    /// A model from `jamscope train` [default: the built-in model]
    #[arg(long)]
    pub model: Option<PathBuf>,
    /// `float`, or `fixed` for faster 16-bit products that move a probability by under 0.001
    #[arg(long, default_value = "float")]
    precision: Precision,
}

impl Network {
    pub(crate) fn load(&self) -> Result<Model> {
        Ok(load(self.model.as_deref())?.with_precision(self.precision))
    }
}

pub(crate) fn load(model: Option<&Path>) -> Result<Model> {
    Ok(model.map_or_else(|| Ok(Model::builtin().clone()), Model::load)?)
}
