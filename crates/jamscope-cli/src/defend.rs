use std::io::{Write, stdout};

use anyhow::Result;
use jamscope_eval::defence::{Delivery, Strategy};
use jamscope_eval::{Interval, monte_carlo};

use crate::args::{Network, Runs, World};
use crate::output::{Rows, Tabular, progress, rounded};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decoy transmissions that may be spent in a slot, against a fast reactive jammer
    #[arg(long, value_name = "D", default_value_t = 0)]
    decoys: usize,
    /// A table to read, or a row for each strategy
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
        let scenario = self.world.scenario()?;
        let runs = &self.runs;
        let bar = progress(runs.count() * Strategy::ALL.len())?;
        let play = |strategy: &Strategy, seed| {
            strategy.play(&scenario, &model, self.decoys, seed, runs.slots())
        };
        let results = monte_carlo(&Strategy::ALL, runs.count(), runs.seed(), || bar.inc(1), play)?;
        drop(bar);
        match self.format {
            Tabular::Summary => summary(scenario.classes(), &results),
            Tabular::Csv => csv(scenario.classes(), &results),
        }
    }
}

fn over(runs: &[Delivery], metric: impl Fn(&Delivery) -> f64) -> Interval {
    Interval::of(runs.iter().map(metric))
}

fn recognition(runs: &[Delivery]) -> Interval {
    over(runs, |run| run.recognition.confusion.accuracy())
}

fn summary(classes: &[String], results: &[Vec<Delivery>]) -> Result<()> {
    let mut out = stdout().lock();
    let mut line = |name: &str, cell: &dyn Fn(Strategy, &[Delivery]) -> String| {
        let cells = Strategy::ALL
            .into_iter()
            .zip(results)
            .map(|(strategy, runs)| format!("{:>15}", cell(strategy, runs)));
        writeln!(out, "{name:20}{}", cells.collect::<Vec<_>>().concat().trim_end())
    };
    line("", &|strategy, _| strategy.name().into())?;
    line("delivered (%)", &|_, runs| over(runs, Delivery::delivered).to_string())?;
    for (class, name) in classes.iter().enumerate() {
        line(&format!("  {name}"), &|_, runs| {
            over(runs, |run| run.delivered_under(class)).to_string()
        })?;
    }
    line("hops per slot", &|_, runs| format!("{:.2}", over(runs, |run| run.hops).mean))?;
    line("decoys per slot", &|_, runs| format!("{:.2}", over(runs, |run| run.decoys).mean))?;
    Ok(line("recognition (%)", &|strategy, runs| {
        if strategy == Strategy::Recognised { recognition(runs).to_string() } else { String::new() }
    })?)
}

fn csv(classes: &[String], results: &[Vec<Delivery>]) -> Result<()> {
    let mut rows = Rows::new(false);
    let by_class: Vec<_> = classes.iter().map(|class| format!("delivered_{class}")).collect();
    rows.csv((["strategy", "delivered", "margin95", "hops", "decoys", "recognition"], by_class))?;
    for (strategy, runs) in Strategy::ALL.into_iter().zip(results) {
        let delivered = over(runs, Delivery::delivered);
        let totals = [
            delivered.mean,
            delivered.margin,
            over(runs, |run| run.hops).mean,
            over(runs, |run| run.decoys).mean,
            recognition(runs).mean,
        ];
        let by_class =
            (0..classes.len()).map(|class| over(runs, |run| run.delivered_under(class)).mean);
        let cells = totals
            .into_iter()
            .chain(by_class)
            .map(|value| (!value.is_nan()).then(|| rounded(value)));
        rows.csv((strategy.name(), cells.collect::<Vec<_>>()))?;
    }
    rows.flush()
}
