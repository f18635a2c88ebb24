//! The built-in model's figures: beside the Bayes recognisers, on each variation that it covers,
//! and in the monitor on busy bands.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use jamscope::Model;
use jamscope::data::Trace;
use jamscope::sim::{Params, Scenario, Seed, Sensing};
use jamscope_eval::detection::{Detector, ORDINARY_SLOTS, Point};
use jamscope_eval::{Attack, Judge, Score, monte_carlo, score_trace};
use jamscope_gru::{Recipe, Trainer};

#[derive(Parser)]
struct Args {
    /// Score this model in place of the built-in one.
    #[arg(long)]
    model: Option<PathBuf>,
    /// Also train a model on each scenario with 12 channels, which takes minutes.
    #[arg(long)]
    train: bool,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    jamscope_gru::keep_freed_memory();
    let model = args.model.map_or_else(|| Ok(Model::builtin().clone()), Model::load)?;
    beside_bayes(&model, args.train, Seed::new(args.seed))?;
    variations(&model, Seed::new(args.seed))?;
    busy_bands(&model, Seed::new(args.seed))
}

fn beside_bayes(model: &Model, train: bool, seed: Seed) -> anyhow::Result<()> {
    println!("Accuracy (%) for 1 / 2 / 3 / 4 users\n");
    print!("| channels | false alarms, misses | K | model | filter | bound ");
    println!("| trained on the scenario | calibration error | unknown (%) |");
    println!("{}|", "|---".repeat(9));
    for (channels, false_alarm, miss) in
        [(12, 0.0, 0.0), (12, 0.05, 0.1), (16, 0.01, 0.05), (40, 0.01, 0.05), (79, 0.01, 0.05)]
    {
        for switch_every in [5, 45] {
            let world = Params {
                channels,
                switch_every,
                sensing: Sensing::noisy(false_alarm, miss),
                ..Params::default()
            };
            let run = |&users: &usize, seed: Seed| -> anyhow::Result<Vec<Score>> {
                let scenario = Scenario::new(Params { users, ..world.clone() })?;
                let trainer = Trainer::new(Recipe::relational(), seed.child(0));
                let trained =
                    (train && channels == 12).then(|| trainer.scenario(&scenario)).transpose()?;
                let judges = [Judge::Model(model), Judge::Filter, Judge::Bound]
                    .into_iter()
                    .chain(trained.as_ref().map(Judge::Model));
                judges.map(|judge| Ok(judge.score(&scenario, seed.child(1), 100_000)?)).collect()
            };
            let scores = monte_carlo(&[1, 2, 3, 4], 1, seed, || {}, run)?.concat();
            let accuracies = (0..4).map(|judge| {
                let each = scores.iter().filter_map(|scores| scores.get(judge));
                each.map(|score| format!("{:.2}", 100.0 * score.confusion.accuracy()))
                    .collect::<Vec<_>>()
                    .join(" / ")
            });
            let worst = |metric: fn(&Score) -> f64| {
                scores.iter().map(|scores| metric(&scores[0])).fold(0.0, f64::max)
            };
            let calibration = worst(Score::calibration_error);
            let unknown = 100.0 * worst(Score::unknown);
            print!("| {channels} | {false_alarm}, {miss} | {switch_every} |");
            accuracies.for_each(|cell| print!(" {cell} |"));
            println!(" {calibration:.3} | {unknown:.1} |");
        }
    }
    Ok(())
}

fn variations(model: &Model, seed: Seed) -> anyhow::Result<()> {
    println!("\nAccuracy (%) on slots 20 to 199, for the worst of 1 to 4 users\n");
    println!("| variation | 12 channels | 40 | 256 |\n|---|---|---|---|");
    let variations: BTreeMap<String, Params> = toml::from_str(include_str!("variations.toml"))?;
    for (name, params) in variations {
        let run = |&(channels, users): &(usize, usize), seed| -> anyhow::Result<Score> {
            let scenario =
                Scenario::new(Params { channels, users, switch_every: 200, ..params.clone() })?;
            let mut trace = Trace::simulate(&scenario, seed, 200);
            trace.labels[..20].fill(None);
            Ok(score_trace(model, &trace)?)
        };
        print!("| {name} |");
        for channels in [12, 40, 256] {
            let scores =
                monte_carlo(&[1, 2, 3, 4].map(|users| (channels, users)), 50, seed, || {}, run)?;
            let accuracies =
                scores.iter().map(|runs| runs.iter().collect::<Score>().confusion.accuracy());
            print!(" {:.1} |", 100.0 * accuracies.fold(1.0, f64::min));
        }
        println!();
    }
    Ok(())
}

fn busy_bands(model: &Model, seed: Seed) -> anyhow::Result<()> {
    const BANDS: usize = 200;
    let monitor = Detector::Monitor(model);
    let events = monitor.false_alarms(BANDS, seed.child(0), || {})?.concat().len();
    println!("\nFalse alarms in {} slots of busy bands: {events}", BANDS * ORDINARY_SLOTS);
    println!("\nJammers on busy bands: found (%) / named (%) / median delay (slots)\n");
    let points =
        monitor.detect(&Attack::ALL, &[6.0, 12.0, 21.0, 30.0], BANDS, seed.child(1), || {})?;
    print!("{}", Point::table(&points));
    Ok(())
}
