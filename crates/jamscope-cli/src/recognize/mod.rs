//! `jamscope recognize`.

mod events;
mod slots;
mod summary;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use jamscope::data::Reader;
use jamscope::io::write_bytes;
use jamscope_eval::{Findings, Picture, Report, Waterfall};

use crate::input::file_name;
use crate::watch::{Flags, Printer, Watch};

/// The status for `--fail-on-jammer`. A failure is 1, and a wrong command line is 2.
const JAMMER_FOUND: u8 = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to print
    #[arg(long, value_enum, default_value = "summary")]
    format: Format,
    /// Also draw the recording, its jammers and its verdicts, as .png or .svg
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Also write one page with the picture, the jammers, the notes and the settings
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Exit with status 3 if any jammer was reported
    #[arg(long)]
    fail_on_jammer: bool,
    #[command(flatten)]
    watch: Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each jammer, what is usual, and totals
    Summary,
    /// A line of JSON for each event, as soon as it is known
    Events,
    /// A row for each slot
    Csv,
    /// A line of JSON for each slot
    Jsonl,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        self.plot.as_deref().map(Picture::check_path).transpose()?;
        let pictured: Vec<_> = self.plot.iter().chain(&self.report).collect();
        self.watch.check(&pictured)?;
        let mut watch = Watch::new(&self.watch)?;
        watch.draws = !pictured.is_empty();
        watch.needs_every_slot |= watch.draws || self.fail_on_jammer;

        let jammers = self.watch.input.read(|reader| {
            let mut printer = self.printer(watch.model().classes(), reader);
            watch.run(reader, &mut *printer, |findings, waterfall| {
                waterfall.map(|waterfall| self.save(findings, waterfall)).transpose()?;
                Ok(findings.jammer_count())
            })
        })?;
        Ok(if self.fail_on_jammer && jammers > 0 { JAMMER_FOUND.into() } else { ExitCode::SUCCESS })
    }

    fn printer(&self, classes: &[String], reader: &Reader) -> Box<dyn Printer> {
        let is_live = reader.source().is_live();
        match self.format {
            Format::Summary => Box::new(summary::Summary::new(reader.header(), is_live)),
            Format::Events => Box::new(events::Events::new(&reader.header().plan)),
            Format::Csv => Box::new(slots::Csv::new(classes, is_live)),
            Format::Jsonl => Box::new(slots::Jsonl::new(is_live)),
        }
    }

    /// Writes the plot and the report. If one of them fails, the other is still written.
    fn save(&self, findings: &Findings, waterfall: &Waterfall) -> Result<()> {
        let title = file_name(self.watch.input.name());
        let picture = waterfall.draw(&title, findings);
        let plotted = self.plot.as_ref().map_or(Ok(()), |path| picture.save(path));
        if let Some(path) = &self.report {
            let settings = self.watch.settings(findings.header());
            let report = Report { title: &title, findings, picture: &picture, settings: &settings };
            write_bytes(path, report.to_html()?.as_bytes())?;
        }
        Ok(plotted?)
    }
}
