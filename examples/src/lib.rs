//! What the examples share: their flags, and a progress bar.

#![expect(clippy::missing_errors_doc, reason = "the examples only report errors")]

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jamscope::sim::Seed;
use jamscope_eval::{Chart, Outcome, Study};
use jamscope_gru::{Backend, Recipe, Trainer};

/// Runs the Rust snippets of the README and the manual as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/library.md")]
    struct Library;
    #[doc = include_str!("../../docs/countermeasures.md")]
    struct Countermeasures;
    #[doc = include_str!("../../docs/cuda.md")]
    struct Cuda;
}

/// The flags of every experiment.
#[derive(Debug, clap::Args)]
pub struct Experiment {
    /// Independent runs at each point; the paper has 100
    #[arg(long, default_value_t = 3)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    pub runs: usize,
    /// The root of every random draw
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most threads to use [default: one for each core]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    threads: usize,
    /// The folder for the CSV, SVG and PNG
    #[arg(long, default_value = "figures")]
    out: PathBuf,
}

impl Experiment {
    /// Readies the threads and the folder, and returns the seed and a bar for so many jobs.
    pub fn start(&self, jobs: usize) -> Result<(Seed, ProgressBar)> {
        jamscope_gru::keep_freed_memory();
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?;
        std::fs::create_dir_all(&self.out).with_context(|| self.out.display().to_string())?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left")?;
        Ok((
            Seed::new(self.seed),
            ProgressBar::new(jobs as u64).with_style(style).with_finish(ProgressFinish::AndClear),
        ))
    }

    /// Prints a chart as a table, and saves it under a name.
    pub fn publish(&self, name: &str, chart: &Chart) -> Result<()> {
        println!("{chart}");
        chart.save(&self.stem(name))?;
        Ok(())
    }

    /// Where the files of this name go, less their endings. It tells the user so.
    pub fn stem(&self, name: &str) -> PathBuf {
        let stem = Path::join(&self.out, name);
        eprintln!("writing {}.csv, .svg and .png", stem.display());
        stem
    }
}

/// The flags of the paper's experiments.
#[derive(Debug, clap::Parser)]
pub struct PaperArgs {
    /// The values of N, such as 1,3 [default: the paper's]
    #[arg(long, value_delimiter = ',', num_args = 1..)]
    users: Vec<usize>,
    /// The values of K, such as 5,45 [default: the paper's]
    #[arg(long, value_delimiter = ',', num_args = 1..)]
    switch_every: Vec<usize>,
    /// `cpu`, `cuda`, or `cuda-fused` for the fused kernel
    #[arg(long, default_value = "cpu")]
    device: Backend,
    /// The rest.
    #[command(flatten)]
    pub experiment: Experiment,
}

impl PaperArgs {
    /// Trains and tests a fresh model for each N, K and run. The grid is this one, unless the
    /// flags give another.
    pub fn run(&self, users: &[usize], switch_every: &[usize]) -> Result<Vec<Outcome>> {
        let or = |given: &[usize], default: &[usize]| {
            if given.is_empty() { default } else { given }.to_vec()
        };
        let users = or(&self.users, users);
        let switch_every = or(&self.switch_every, switch_every);
        let runs = self.experiment.runs;
        let (seed, bar) = self.experiment.start(users.len() * switch_every.len() * runs)?;
        let study = Study { users, switch_every, runs, test_slots: 5000, seed };
        let train = |scenario: &_, seed| {
            Trainer::new(Recipe::paper(), seed).on(self.device).scenario(scenario)
        };
        Ok(study.run(train, || bar.inc(1))?)
    }
}

/// The paper's values of K.
pub const SWITCHING_TIMES: [usize; 10] = [5, 25, 45, 65, 85, 105, 125, 145, 165, 185];

/// The labels of the paper's axes.
pub const AXES: [&str; 2] = ["switching time K (slots)", "accuracy (%)"];
