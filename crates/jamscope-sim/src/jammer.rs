//! The jammer that switches between policies.

use rand::RngExt;

use crate::{Activity, ChannelSet, Policy, Rng, Scenario, Seed, Switching};

/// Draws a policy uniformly, possibly the same one, runs it for a spell, and draws again.
#[derive(Debug, Clone)]
pub(crate) struct Jammer {
    policies: Vec<Box<dyn Policy>>,
    switching: Switching,
    mean_spell: usize,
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
            switching: params.switching,
            mean_spell: params.switch_every,
            schedule_rng: seed.rng(),
            rng: seed.rng(),
            current: 0,
            age: 0,
            spell: 0,
        };
        jammer.switch(params.channels);
        jammer
    }

    /// The policy of the coming slot.
    pub(crate) fn upcoming(&self) -> usize {
        self.current
    }

    /// Whether that policy starts in the coming slot.
    pub(crate) fn has_switched(&self) -> bool {
        self.age == 0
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
        self.current = self.schedule_rng.random_range(0..self.policies.len());
        self.age = 0;
        self.spell = self.switching.draw(self.mean_spell, &mut self.schedule_rng);
        // Each spell has its own stream, so that runs with different users stay comparable.
        self.rng = Seed::new(self.schedule_rng.random()).rng();
        self.policies[self.current].start(channels, &mut self.rng);
    }
}
