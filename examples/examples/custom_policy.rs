//! A new jammer, defined outside the library: train on it, then recognise it.

use jamscope::sim::{Activity, ChannelSet, Params, Policy, Rng, Scenario, Seed};
use jamscope_eval::Judge;
use jamscope_gru::{Recipe, Trainer};
use rand::RngExt;

/// Jams every other channel, and swaps between the odd and the even ones in each slot.
#[derive(Debug, Clone, Default)]
struct Comb {
    odd: bool,
}

impl Policy for Comb {
    fn name(&self) -> &'static str {
        "comb"
    }

    fn start(&mut self, _channels: usize, rng: &mut Rng) {
        self.odd = rng.random();
    }

    fn jam(&mut self, activity: &Activity, _: &mut Rng, jammed: &mut ChannelSet) {
        jammed.extend((usize::from(self.odd)..activity.channels()).step_by(2));
        self.odd = !self.odd;
    }
}

fn main() -> anyhow::Result<()> {
    // The paper's five policies, and then ours.
    let scenario = Scenario::with_policies(Params::default(), [Box::new(Comb::default()) as _])?;

    let recipe = Recipe { hidden: 32, batches: 1000, ..Recipe::relational() };
    let model = Trainer::new(recipe, Seed::new(1)).scenario(&scenario)?;

    let confusion = Judge::Model(&model).score(&scenario, Seed::new(2), 20_000)?.confusion;
    println!("{confusion}");
    anyhow::ensure!(confusion.recall("comb") > 0.95, "the comb was not learned");
    Ok(())
}
