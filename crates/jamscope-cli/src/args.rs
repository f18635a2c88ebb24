//! The flags that commands share.

use std::fs::File;
use std::io::{Read, read_to_string};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jamscope::data::{Options, Reader};
use jamscope::io::Kind;
use jamscope::kernel::Precision;
use jamscope::sim::policy::Hold;
use jamscope::sim::{Params, Scenario, Seed};
use jamscope::{Hertz, Model};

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

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Input {
    /// A trace, paper matrix, power table or sweep log; `-` for standard input
    #[arg(help_heading = None)]
    file: PathBuf,
    /// `trace`, `matrix`, `power` or `sweep` [default: told from the content]
    #[arg(long = "input-kind")]
    kind: Option<Kind>,
    /// The power above which a channel is jammed [default: found from the data]
    #[arg(long, value_name = "DB", allow_negative_numbers = true, value_parser = finite)]
    threshold: Option<f32>,
    /// The network's own transmissions, as CSV: `slot,channel[,delivered]`
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,
    /// The part of a sweep log to read, such as 2400M:2480M
    #[arg(long, value_name = "LOW:HIGH", value_parser = band)]
    band: Option<Range<f64>>,
    /// The width to pool a sweep log's bins into, such as 5M [default: enough for 256 channels]
    #[arg(long, value_name = "HZ")]
    channel_width: Option<Hertz>,
}

impl Input {
    /// Opens the input for `work`. Every error that is about the input then names it.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let mut options = Options::default();
        options.kind = self.kind;
        options.threshold = self.threshold;
        options.schedule.clone_from(&self.schedule);
        options.band.clone_from(&self.band);
        options.channel_width = self.channel_width.map(|Hertz(width)| width);
        let reader = if self.file == Path::new("-") {
            Reader::new(std::io::stdin(), &options)
        } else {
            Reader::open(&self.file, &options)
        };
        let mut reader = reader.map_err(|error| error.in_file(self.name()))?;
        let result = work(&mut reader).map_err(|error| about(self.name(), error));
        if reader.source().skipped_lines() > 0 {
            eprintln!(
                "note: lines skipped for not being whole rows of a sweep: {}",
                reader.source().skipped_lines()
            );
        }
        result
    }

    pub(crate) fn name(&self) -> &Path {
        if self.file == Path::new("-") { Path::new("standard input") } else { &self.file }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.schedule)
    }
}

/// Names the input in an error that does not name a file of its own.
fn about(input: &Path, error: anyhow::Error) -> anyhow::Error {
    let of_writing = error.downcast_ref().map(|error: &jamscope::io::Error| &error.place);
    let place = error.downcast_ref().and_then(jamscope::Error::place).or(of_writing);
    if place.is_some_and(|place| place.path.is_some()) {
        error
    } else {
        error.context(input.display().to_string())
    }
}

fn finite(text: &str) -> Result<f32> {
    Some(text.parse::<f32>()?).filter(|value| value.is_finite()).context("it must be finite")
}

fn band(text: &str) -> Result<Range<f64>> {
    let (low, high) = text.split_once(':').context("expected LOW:HIGH")?;
    let Hertz(low) = low.parse()?;
    let Hertz(high) = high.parse()?;
    ensure!(0.0 <= low && low < high && high.is_finite(), "LOW must be below HIGH");
    Ok(low..high)
}
