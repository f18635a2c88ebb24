//! What each way of choosing channels delivers, as the band gets crowded.

use clap::Parser;
use jamscope::Model;
use jamscope::sim::{Params, Scenario};
use jamscope_eval::defence::Strategy;
use jamscope_eval::{Chart, Line, Stroke, monte_carlo};
use jamscope_examples::Experiment;

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    experiment: Experiment,
}

const USERS: [usize; 6] = [1, 2, 3, 4, 5, 6];

fn main() -> anyhow::Result<()> {
    let Args { experiment } = Args::parse();
    let (seed, bar) = experiment.start(4 * Strategy::ALL.len() * USERS.len() * experiment.runs)?;

    let mut chart = Chart::new(["users N, on 12 channels", "delivered (%)"]);
    for (width, switch_every) in [(3, 45), (5, 45), (3, 5), (5, 5)] {
        for strategy in Strategy::ALL {
            let run = |&users: &usize, seed| {
                let scenario =
                    Scenario::new(Params { users, width, switch_every, ..Params::default() })?;
                anyhow::Ok(strategy.play(&scenario, Model::builtin(), 0, seed, 50_000)?.delivered())
            };
            let runs = monte_carlo(&USERS, experiment.runs, seed, || bar.inc(1), run)?;
            let panel = format!("W = {width}, K = {switch_every}");
            let stroke =
                if strategy == Strategy::Oracle { Stroke::Limit } else { Stroke::Measured };
            let samples = USERS.iter().map(|&users| users as f64).zip(runs);
            chart.lines.push(Line::over_runs(&panel, strategy.name(), stroke, samples));
        }
    }
    drop(bar);
    experiment.publish("defence", &chart)
}
