use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};
use jamscope::data::{Options, Reader};
use jamscope_eval::{Interval, Judge, Score, monte_carlo, score_file};

use crate::args::{Network, Runs, World};
use crate::output::{Rows, Tabular, progress, rounded};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Labelled traces to score on, in place of a scenario
    #[arg(value_name = "TRACE", conflicts_with_all = ["simulated", "runs", "slots"])]
    traces: Vec<PathBuf>,
    /// Words and a confusion matrix, or a row for each metric
    #[arg(long, value_enum, default_value = "summary")]
    format: Tabular,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    runs: Runs,
    #[command(flatten)]
    world: World,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let model = self.network.load()?;
        let scores: Vec<Score> = if self.traces.is_empty() {
            let scenario = self.world.scenario()?;
            let runs = &self.runs;
            let bar = progress(runs.count())?;
            let run = |scenario: &_, seed| Judge::Model(&model).score(scenario, seed, runs.slots());
            monte_carlo(&[scenario], runs.count(), runs.seed(), || bar.inc(1), run)?.concat()
        } else {
            let score = |path: &PathBuf| match score_file(
                &model,
                &mut Reader::open(path, &Options::default())?,
            ) {
                Err(jamscope_eval::Error::Model(error)) => Err(error.in_file(path).into()),
                other => other.with_context(|| path.display().to_string()),
            };
            self.traces.iter().map(score).collect::<Result<_>>()?
        };
        // Runs of one scenario are alike and independent, as a user's files need not be.
        let runs = scores.iter().filter(|_| self.traces.is_empty());
        let total: Score = scores.iter().collect();
        let mut truths = total.confusion.classes().iter();
        if let Some(name) = truths.find(|name| !model.classes().contains(name)) {
            eprintln!("note: the model has no class {name:?}, so those slots all count as wrong");
        }
        let accuracy = Interval {
            mean: total.confusion.accuracy(),
            ..Interval::of(runs.map(|score| score.confusion.accuracy()))
        };
        match self.format {
            Tabular::Summary => summary(&total, accuracy),
            Tabular::Csv => csv(&total, accuracy),
        }
    }
}

fn summary(score: &Score, accuracy: Interval) -> Result<()> {
    let mut out = stdout().lock();
    writeln!(out, "accuracy           {accuracy}% on {} slots", score.confusion.total())?;
    writeln!(out, "unknown            {:.2}% of verdicts", 100.0 * score.unknown())?;
    if !score.detection_delay().is_nan() {
        writeln!(
            out,
            "detection delay    {:.2} slots after a change of policy",
            score.detection_delay()
        )?;
    }
    writeln!(out, "false switches     {:.2} per thousand slots", score.false_switches())?;
    Ok(writeln!(out, "calibration error  {:.4}\n\n{}", score.calibration_error(), score.confusion)?)
}

fn csv(score: &Score, accuracy: Interval) -> Result<()> {
    let metrics = [
        ("accuracy", accuracy.mean),
        ("accuracy_margin95", accuracy.margin),
        ("unknown", score.unknown()),
        ("detection_delay", score.detection_delay()),
        ("false_switches_per_1000", score.false_switches()),
        ("calibration_error", score.calibration_error()),
    ];
    let recalls = score
        .confusion
        .classes()
        .iter()
        .map(|class| (format!("recall_{class}"), score.confusion.recall(class)));
    let mut rows = Rows::new(false);
    rows.csv(("metric", "value"))?;
    rows.csv(("slots", score.confusion.total()))?;
    for (name, value) in metrics
        .map(|(name, value)| (name.to_owned(), value))
        .into_iter()
        .chain(recalls)
        .filter(|(_, value)| !value.is_nan())
    {
        rows.csv((name, rounded(value)))?;
    }
    rows.flush()
}
