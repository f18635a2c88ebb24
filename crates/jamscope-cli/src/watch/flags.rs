//! The flags that set a monitor up.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jamscope::data::Header;
use jamscope::monitor::{Baseline, Settings};
use jamscope::{ChannelPlan, ChannelSet, Error, Model, Monitor};
use jamscope_eval::Setting;

use crate::args::Network;
use crate::baseline;
use crate::input::{Input, file_name, select};
use crate::output::check_output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    pub network: Network,
    /// What is usual: a reference capture, a saved profile, or `none` to count every signal as
    /// jamming [default: learned from the recording]
    #[arg(long, value_name = "FILE|none", help_heading = "Detection")]
    baseline: Option<PathBuf>,
    /// Save what was usual as a profile, for --baseline
    #[arg(long, value_name = "FILE", help_heading = "Detection")]
    pub save_baseline: Option<PathBuf>,
    /// The channels to leave out, by label or range, such as 11,15-20
    #[arg(long, value_name = "LABELS", value_delimiter = ',', help_heading = "Detection")]
    ignore: Vec<String>,
    /// False alarms to accept in a million slots; `low`, `normal` and `high` are 0.001, 1 and 1000
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Detection")]
    #[arg(value_parser = sensitivity)]
    sensitivity: f64,
    #[command(flatten)]
    pub input: Input,
}

impl Flags {
    /// Refuses, before any work is done, flags that contradict each other, and files that cannot be
    /// written. `outputs` are those of the command itself.
    pub(crate) fn check(&self, outputs: &[&PathBuf]) -> Result<()> {
        ensure!(
            self.input.threshold.is_none() || self.baseline_file().is_none(),
            "--threshold counts every signal above it as jamming, so it cannot go with a baseline file"
        );
        ensure!(
            self.save_baseline.is_none() || !self.has_no_baseline(),
            "--save-baseline has nothing to save, since --threshold and --baseline none learn nothing"
        );
        let outputs: Vec<_> = outputs.iter().copied().chain(&self.save_baseline).collect();
        for (place, output) in outputs.iter().enumerate() {
            let inputs = self.input.paths().chain(&self.network.model).chain(self.baseline_file());
            check_output(output, inputs)?;
            let is_repeated = outputs[..place].contains(output);
            ensure!(!is_repeated, "{}: two outputs have this name", output.display());
        }
        Ok(())
    }

    fn baseline_file(&self) -> Option<&PathBuf> {
        self.baseline.as_ref().filter(|path| path.as_os_str() != "none")
    }

    fn has_no_baseline(&self) -> bool {
        let says_none = self.baseline.is_some() && self.baseline_file().is_none();
        says_none || self.input.threshold.is_some()
    }

    /// Reads the baseline, if it is a file.
    pub(crate) fn baseline(&self, model: &Model) -> Result<Baseline> {
        Ok(match self.baseline_file() {
            Some(path) => {
                Baseline::Known(baseline::load(path, model, &self.input.layout())?.into())
            }
            None if self.has_no_baseline() => Baseline::None,
            None => Baseline::Learn,
        })
    }

    pub(crate) fn ignored(&self, plan: &ChannelPlan) -> Result<Option<ChannelSet>> {
        let ignored = select(plan, "--ignore", &self.ignore)?;
        let leaves_some = ignored.as_ref().is_none_or(|set| set.len() < plan.channels());
        ensure!(leaves_some, "--ignore leaves no channel");
        Ok(ignored)
    }

    pub(super) fn monitor(
        &self,
        model: &Model,
        header: &Header,
        baseline: Baseline,
    ) -> Result<Monitor> {
        ensure!(
            self.save_baseline.is_none() || header.has_power,
            "--save-baseline needs a recording of power"
        );
        let mut settings = Settings::default();
        settings.baseline = baseline;
        settings.sensitivity = self.sensitivity;
        settings.ignore = self.ignored(&header.plan)?;
        let monitor = Monitor::new(model, header, settings);
        Ok(monitor.map_err(|error| match (&error, self.baseline_file()) {
            (Error::OtherBaseline { .. }, Some(path)) => error.in_file(path),
            _ => error,
        })?)
    }

    /// The flags in words, for a report.
    pub(crate) fn settings(&self, header: &Header) -> Vec<Setting> {
        let baseline = match self.baseline_file() {
            Some(path) => file_name(path),
            None if self.has_no_baseline() || !header.has_power => "none".into(),
            None => "learned from the recording itself".into(),
        };
        let model = self.network.model.as_deref().unwrap_or(Path::new("built in"));
        let mut settings = vec![
            Setting::new("Baseline", baseline),
            Setting::new("False alarms accepted in a million slots", self.sensitivity),
            Setting::new("Model", file_name(model)),
        ];
        if !self.ignore.is_empty() {
            settings.push(Setting::new("Ignored", self.ignore.join(", ")));
        }
        settings.extend(self.input.settings());
        settings
    }
}

fn sensitivity(text: &str) -> Result<f64> {
    match text {
        "low" => Ok(0.001),
        "normal" => Ok(1.0),
        "high" => Ok(1000.0),
        number => number.parse().ok().context("expected a number, or low, normal or high"),
    }
}
