//! Where results go.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use jamscope::ChannelSet;
use serde::Serialize;

/// The forms of a result with a row for each slot.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum PerSlot {
    Summary,
    Csv,
    Jsonl,
}

/// The forms of a result that is one table.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Tabular {
    Summary,
    Csv,
}

/// Standard output, as rows of CSV or of JSON.
pub(crate) struct Rows {
    csv: csv::Writer<StdoutLock<'static>>,
    json: BufWriter<StdoutLock<'static>>,
    live: bool,
}

impl Rows {
    /// If `live`, each row is sent on at once.
    pub(crate) fn new(live: bool) -> Self {
        let csv = csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(1 << 16)
            .from_writer(io::stdout().lock());
        Self { csv, json: BufWriter::with_capacity(1 << 16, io::stdout().lock()), live }
    }

    pub(crate) fn csv(&mut self, row: impl Serialize) -> Result<()> {
        // Unwrapped, so that a closed pipe is known for what it is.
        self.csv.serialize(row).map_err(jamscope::io::Error::from)?;
        if self.live { self.flush() } else { Ok(()) }
    }

    pub(crate) fn json(&mut self, row: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.json, row).map_err(io::Error::from)?;
        self.json.write_all(b"\n")?;
        if self.live { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        Ok(self.csv.flush().and(self.json.flush())?)
    }
}

/// A probability or a share, without digits that mean nothing.
pub(crate) fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1e6).round() / 1e6
}

/// Channels under the user's labels, with runs of three or more as `first to last`.
pub(crate) fn listed(channels: &ChannelSet, labels: &[String]) -> String {
    let channels: Vec<_> = channels.iter().collect();
    let runs = channels.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
        [first, _, .., last] => format!("{} to {}", labels[first], labels[last]),
        _ => run.iter().map(|&channel| labels[channel].as_str()).collect::<Vec<_>>().join(", "),
    });
    if channels.is_empty() { "none".into() } else { runs.collect::<Vec<_>>().join(", ") }
}

/// Refuses, before any work is done, an output that is one of the inputs or has no folder to go in.
pub(crate) fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let target = output.canonicalize().ok();
    let is_input =
        target.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == target);
    ensure!(!is_input, "{}: the output would overwrite an input", output.display());
    let folder = Path::new(".").join(output.parent().unwrap_or(output));
    ensure!(folder.is_dir(), "{}: its folder does not exist", output.display());
    ensure!(!output.is_dir(), "{}: it is a folder", output.display());
    Ok(())
}

/// A bar on standard error, shown only on a terminal.
pub(crate) fn progress(len: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left {msg}")?;
    Ok(ProgressBar::new(len as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear))
}
