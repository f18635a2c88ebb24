//! Where results go.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use jamscope::data::Row;
use jamscope::io::escape_formula;
use serde::Serialize;

/// The width to which text for people is wrapped.
pub(crate) const COLUMNS: usize = 100;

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
    /// Whether the table of slots has a column of times, once its header has been written.
    has_times: Option<bool>,
}

impl Rows {
    /// If `live`, each row is sent on at once.
    pub(crate) fn new(live: bool) -> Self {
        let csv = csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(1 << 16)
            .from_writer(io::stdout().lock());
        Self {
            csv,
            json: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            live,
            has_times: None,
        }
    }

    pub(crate) fn csv(&mut self, row: impl Serialize) -> Result<()> {
        // Unwrapped, so that a closed pipe is known for what it is.
        self.csv.serialize(row).map_err(jamscope::io::Error::from)?;
        if self.live { self.flush() } else { Ok(()) }
    }

    /// Writes a slot's cells, under `header` if they are the first. If the recording has times,
    /// they come last, so that every other column has the same place with and without them.
    pub(crate) fn csv_of_slot(
        &mut self,
        row: &Row,
        header: impl Serialize,
        cells: impl Serialize,
    ) -> Result<()> {
        let has_times = self.has_times.unwrap_or(!row.time.is_empty());
        if self.has_times.replace(has_times).is_none() {
            if has_times { self.csv((header, "time")) } else { self.csv(header) }?;
        }
        if has_times { self.csv((cells, escape_formula(&row.time))) } else { self.csv(cells) }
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

/// Whether whoever was reading the output has had enough, as `head` does.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let of_file = match error.downcast_ref().map(|error: &jamscope::io::Error| &*error.cause) {
        Some(jamscope::io::Cause::Io(error)) => Some(error),
        _ => None,
    };
    let cause = error.downcast_ref::<io::Error>().or(of_file);
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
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
