//! The jammer that switches between policies.

use rand::RngExt;
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use crate::{Activity, ChannelSet, Policy, Rng, Scenario, Seed};

/// How the time between switches varies about its mean, K.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Switching {
    /// Not at all, as in the paper.
    #[default]
    Fixed,
    /// Uniformly, by up to half of K either way.
    Jittered,
    /// Geometrically: a switch has probability 1/K in every slot.
    Memoryless,
}

impl Switching {
    fn draw(self, mean: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Fixed => mean,
            Self::Jittered => rng.random_range(mean - mean / 2..=mean.saturating_add(mean / 2)),
            Self::Memoryless => {
                1 + (rng.sample::<f64, _>(Exp1) / -(-1.0 / mean as f64).ln_1p()) as usize
            }
        }
    }
}

/// Draws a policy uniformly, possibly the same one, runs it for a spell, and draws again.
#[derive(Debug, Clone)]
pub(crate) struct Jammer {
    policies: Vec<Box<dyn Policy>>,
    switching: (Switching, usize),
    /// Apart from the policies' draws, so that what the users do cannot change the schedule.
    schedule_rng: Rng,
    rng: Rng,
    current: usize,
    age: usize,
    spell: usize,
}

impl Jammer {
    pub(crate) fn new(scenario: &Scenario, seed: Seed) -> Self {
        let params = scenario.params();
        let mut jammer = Self {
            policies: scenario.policies().to_vec(),
            switching: (params.switching, params.switch_every),
            schedule_rng: seed.rng(),
            rng: seed.rng(),
            current: 0,
            age: 0,
            spell: 0,
        };
        jammer.switch(params.channels);
        jammer
    }

    /// The policy of the coming slot, and whether it starts there.
    pub(crate) fn upcoming(&self) -> (usize, bool) {
        (self.current, self.age == 0)
    }

    pub(crate) fn jam(&mut self, activity: &Activity, jammed: &mut ChannelSet) {
        jammed.clear();
        self.policies[self.current].jam(activity, &mut self.rng, jammed);
        self.age += 1;
        if self.age == self.spell {
            self.switch(activity.channels());
        }
    }

    fn switch(&mut self, channels: usize) {
        let (switching, mean) = self.switching;
        self.current = self.schedule_rng.random_range(0..self.policies.len());
        (self.age, self.spell) = (0, switching.draw(mean, &mut self.schedule_rng));
        // Each spell has its own stream, so that runs with different users stay comparable.
        self.rng = Seed::new(self.schedule_rng.random()).rng();
        self.policies[self.current].start(channels, &mut self.rng);
    }
}
