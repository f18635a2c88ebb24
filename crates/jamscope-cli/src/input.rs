//! The flags that say what to read, and how.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use jamscope::data::{Moment, Options, Reader};
use jamscope::io::Kind;
use jamscope::{ChannelPlan, ChannelSet, Hertz};
use jamscope_eval::Setting;

use crate::feed::Feed;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Input {
    /// A trace, paper matrix, power table or sweep log; `-` for standard input
    #[arg(help_heading = None)]
    file: PathBuf,
    /// `trace`, `matrix`, `power` or `sweep` [default: told from the content]
    #[arg(long = "input-kind")]
    kind: Option<Kind>,
    /// The power above which a channel is jammed, whatever is usual there
    #[arg(long, value_name = "DB", allow_negative_numbers = true, value_parser = finite)]
    pub threshold: Option<f32>,
    /// The network's own transmissions, as CSV: `slot,channel[,delivered]`
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,
    /// The part to read of a sweep log, or of a power table of frequencies, such as 2400M:2480M
    #[arg(long, value_name = "LOW:HIGH", value_parser = band)]
    band: Option<Range<f64>>,
    /// The width into which to pool the bins of a sweep log, or the columns of a power table of
    /// frequencies, such as 5M [default: enough for 256 channels]
    #[arg(long, value_name = "HZ")]
    channel_width: Option<Hertz>,
    /// The first slot to read: its number, or a time such as 09:30 or 2027-01-31T09:30:00
    #[arg(long, value_name = "SLOT|TIME")]
    from: Option<Moment>,
    /// The last slot to read, in the same forms
    #[arg(long, value_name = "SLOT|TIME")]
    to: Option<Moment>,
}

impl Input {
    /// Opens the input for `work`. Every error that is about the input then names it.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let mut options = self.layout();
        options.threshold = self.threshold;
        options.schedule.clone_from(&self.schedule);
        options.from.clone_from(&self.from);
        options.to.clone_from(&self.to);
        let reader = if self.is_stdin() {
            Reader::new(Feed::new(|| Ok(std::io::stdin()))?, &options)
        } else if self.file.is_file() {
            Reader::open(&self.file, &options)
        } else {
            let path = self.file.clone();
            Reader::new(Feed::new(|| std::fs::File::open(path))?, &options)
        };
        let mut reader = reader.map_err(|error| error.in_file(self.name()))?;
        work(&mut reader).map_err(|error| about(self.name(), error))
    }

    /// The options that give another capture from the same receiver the same channels.
    pub(crate) fn layout(&self) -> Options {
        let mut options = Options::default();
        options.kind = self.kind;
        options.band.clone_from(&self.band);
        options.channel_width = self.channel_width.map(|Hertz(width)| width);
        options
    }

    fn is_stdin(&self) -> bool {
        self.file == Path::new("-")
    }

    pub(crate) fn name(&self) -> &Path {
        if self.is_stdin() { Path::new("standard input") } else { &self.file }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        // Where the system has it, this leads to the file that standard input was redirected from.
        static STDIN: LazyLock<PathBuf> = LazyLock::new(|| "/dev/stdin".into());
        [if self.is_stdin() { &STDIN } else { &self.file }].into_iter().chain(&self.schedule)
    }

    /// The flags that were given, for a report.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        let edges = |band: &Range<f64>| format!("{} to {}", Hertz(band.start), Hertz(band.end));
        [
            self.threshold.map(|db| Setting::new("Threshold", format!("{db} dB"))),
            self.schedule.as_ref().map(|path| Setting::new("Schedule", file_name(path))),
            self.band.as_ref().map(|band| Setting::new("Band", edges(band))),
            self.channel_width.map(|width| Setting::new("Channel width", width)),
            self.from.as_ref().map(|from| Setting::new("From", from)),
            self.to.as_ref().map(|to| Setting::new("To", to)),
        ]
        .into_iter()
        .flatten()
    }
}

/// A file's name without its folders, which are nobody else's business in a picture or a report.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The channels that a flag names by labels and ranges, or `None` if it was not given.
pub(crate) fn select(
    plan: &ChannelPlan,
    flag: &str,
    items: &[String],
) -> Result<Option<ChannelSet>> {
    let mut channels = ChannelSet::empty(plan.channels());
    for item in items {
        channels |= &plan.select(item).with_context(|| format!("{flag} names {}", item.trim()))?;
    }
    Ok((!items.is_empty()).then_some(channels))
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
