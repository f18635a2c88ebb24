//! Users who dodge the jammer, so that the model also learns from traces in which few are hit.
//!
//! They share no code with jamscope's defender, which can thus change without a retraining. They
//! are part of what the built-in model was trained on, so any change here needs one.

use jamscope::data::Trace;
use jamscope::sim::{ChannelSet, Params, Rng, Scenario, Seed, Simulator};
use jamscope::{Slot, class};
use rand::RngExt;

use super::dice::Dice;
use super::guesses::Guesses;

/// A trace whose users evade the jammer. They are told each slot's policy once it is over, so that
/// no earlier model is needed.
pub(super) fn evading(scenario: &Scenario, seed: Seed, slots: usize, dice: &mut Dice) -> Trace {
    let Params { channels, users, .. } = *scenario.params();
    let classes = scenario.classes();
    let decoys = if dice.chance(0.3) { dice.spread(1..=(channels - users).min(4)) } else { 0 };
    let trust = dice.between(0.6, 1.0) as f32;
    let mut evader = Evader {
        classes,
        users,
        decoys,
        beliefs: vec![1.0 / classes.len() as f32; classes.len()],
        switch_rate: 0.1,
        guesses: Guesses::new(channels),
        risk: vec![0.0; channels],
        rng: seed.child(0).rng(),
    };
    let mut simulator = Simulator::with_users(scenario, seed.child(1), ChannelSet::empty(channels));
    let mut trace = Trace { classes: classes.to_vec(), ..Trace::default() };
    let mut told = vec![0.0; classes.len()];
    for _ in 0..slots {
        evader.hop(simulator.users_mut());
        let step = simulator.step();
        for (class, belief) in told.iter_mut().enumerate() {
            *belief = (*belief * (1.0 - trust) + trust * f32::from(class == step.class)).max(1e-6);
        }
        evader.observe(step.slot, &told);
        trace.slots.push(step.slot.clone());
        trace.labels.push(Some(step.class as u8));
    }
    trace
}

struct Evader<'a> {
    classes: &'a [String],
    users: usize,
    decoys: usize,
    beliefs: Vec<f32>,
    /// How fast the beliefs have lately moved.
    switch_rate: f32,
    guesses: Guesses,
    risk: Vec<f32>,
    rng: Rng,
}

impl Evader<'_> {
    fn belief_in(&self, policy: &str) -> f32 {
        self.classes
            .iter()
            .position(|class| class == policy)
            .map_or(0.0, |class| self.beliefs[class])
    }

    fn observe(&mut self, slot: &Slot, beliefs: &[f32]) {
        let rises = beliefs.iter().zip(&self.beliefs).map(|(new, old)| (new - old).max(0.0));
        self.switch_rate += (rises.sum::<f32>() - self.switch_rate) / 64.0;
        self.switch_rate = self.switch_rate.max(1e-6);
        self.beliefs.copy_from_slice(beliefs);
        let [sweeping, delayed] =
            [class::SWEEPING, class::DELAYED_REACTIVE].map(|p| self.belief_in(p));
        self.guesses.observe(slot, sweeping, delayed);

        self.risk.fill(0.0);
        for (class, belief) in self.classes.iter().zip(beliefs) {
            let weight =
                belief * (1.0 - self.switch_rate) + self.switch_rate / beliefs.len() as f32;
            let risks = self.risk.iter_mut().zip(self.guesses.under(class));
            risks.for_each(|(risk, guess)| *risk += weight * guess);
        }
    }

    /// Moves `active` to the channels of least risk. Against a reaction they roam at random.
    fn hop(&mut self, active: &mut ChannelSet) {
        let fast = self.belief_in(class::FAST_REACTIVE);
        let roam = fast + self.belief_in(class::DELAYED_REACTIVE);
        let score = |(channel, risk): (usize, &f32)| {
            let hop = if active.contains(channel) { 0.0 } else { 0.01 * (1.0 - roam) };
            (risk + hop + (0.001 + 0.02 * roam) * self.rng.random::<f32>(), channel)
        };
        let mut ranking: Vec<_> = self.risk.iter().enumerate().map(score).collect();
        let mut rest = &mut ranking[..];
        active.clear();
        for count in
            [self.users].into_iter().chain((fast > 0.5 && self.decoys > 0).then_some(self.decoys))
        {
            rest.select_nth_unstable_by(count - 1, |(a, _), (b, _)| a.total_cmp(b));
            active.extend(rest[..count].iter().map(|&(_, channel)| channel));
            rest = &mut rest[count..];
        }
    }
}
