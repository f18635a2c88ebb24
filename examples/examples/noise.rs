//! The built-in model's accuracy against sensing errors, beside the Bayes filter and the bound.

use clap::Parser;
use jamscope::Model;
use jamscope::sim::{Params, Scenario, Sensing};
use jamscope_eval::{Chart, Judge, Line, Stroke, monte_carlo};
use jamscope_examples::Experiment;

#[derive(Parser)]
struct Args {
    /// N
    #[arg(long, default_value_t = 2)]
    users: usize,
    #[command(flatten)]
    experiment: Experiment,
}

const MISSES: [f64; 6] = [0.0, 0.04, 0.08, 0.12, 0.16, 0.2];

fn main() -> anyhow::Result<()> {
    let Args { users, experiment } = Args::parse();
    let judges = [
        ("built-in model", Judge::Model(Model::builtin()), Stroke::Measured),
        ("Bayes filter", Judge::Filter, Stroke::Measured),
        ("Bayes bound", Judge::Bound, Stroke::Limit),
    ];
    let (seed, bar) = experiment.start(2 * judges.len() * MISSES.len() * experiment.runs)?;

    let mut chart = Chart::new(["misses (%), with half as many false alarms", "accuracy (%)"]);
    for switch_every in [5, 45] {
        for (name, judge, stroke) in judges {
            let run = |&miss: &f64, seed| {
                let params = Params {
                    users,
                    switch_every,
                    sensing: Sensing::noisy(miss / 2.0, miss),
                    ..Params::default()
                };
                anyhow::Ok(judge.score(&Scenario::new(params)?, seed, 20_000)?.confusion.accuracy())
            };
            let runs = monte_carlo(&MISSES, experiment.runs, seed, || bar.inc(1), run)?;
            let panel = format!("N = {users}, K = {switch_every}");
            let samples = MISSES.iter().map(|miss| (100.0 * miss).round()).zip(runs);
            chart.lines.push(Line::over_runs(&panel, name, stroke, samples));
        }
    }
    drop(bar);
    experiment.publish("noise", &chart)
}
