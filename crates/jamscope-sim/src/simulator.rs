//! The slot loop.

use crate::jammer::Jammer;
use crate::{Activity, ChannelSet, Network, Rng, Scenario, Seed, Slot, Users};

/// One simulated slot: what the network knows, and the truth behind it.
#[derive(Debug, Clone, Copy)]
pub struct Step<'a> {
    /// What the network knows.
    pub slot: &'a Slot,
    /// The jammer's policy, as an index into [`Scenario::classes`].
    pub class: usize,
    /// Whether the policy was drawn, and so started afresh, in this slot.
    pub switched: bool,
    /// The channels that were really jammed.
    pub jammed: &'a ChannelSet,
}

/// Plays out a scenario, one slot at a time and without allocating.
#[derive(Debug, Clone)]
pub struct Simulator<U = Network> {
    scenario: Scenario,
    users: U,
    users_rng: Rng,
    sensing_rng: Rng,
    jammer: Jammer,
    activity: Activity,
    jammed: ChannelSet,
    slot: Slot,
}

impl Simulator {
    /// Simulates the scenario's own users.
    pub fn new(scenario: &Scenario, seed: Seed) -> Self {
        let params = scenario.params();
        let users =
            Network::new(params.traffic, params.channels, params.users, &mut seed.child(4).rng());
        Self::with_users(scenario, seed, users)
    }
}

impl<U: Users> Simulator<U> {
    /// Simulates other users. With one seed, all users meet the same sequence of policies.
    pub fn with_users(scenario: &Scenario, seed: Seed, users: U) -> Self {
        let params = scenario.params();
        let mut activity = Activity::new(params.channels);
        let mut set = ChannelSet::empty(params.channels);
        // The network was on the air before the trace begins, so there is a past to react to.
        let mut past_rng = seed.child(3).rng();
        for _ in 0..Activity::MAX_DELAY {
            set.draw(params.users, &mut past_rng);
            activity.push(&set);
        }
        Self {
            scenario: scenario.clone(),
            users,
            users_rng: seed.child(0).rng(),
            sensing_rng: seed.child(1).rng(),
            jammer: Jammer::new(scenario, seed.child(2)),
            activity,
            jammed: set,
            slot: Slot::quiet(params.channels),
        }
    }

    /// The users.
    pub fn users_mut(&mut self) -> &mut U {
        &mut self.users
    }

    /// The class of the next slot. Users cannot reach this; it is for measuring them against an oracle.
    pub fn upcoming_class(&self) -> usize {
        self.scenario.class_of(self.jammer.upcoming().0)
    }

    /// Plays the next slot.
    pub fn step(&mut self) -> Step<'_> {
        let Self { scenario, users, jammer, activity, jammed, slot, .. } = self;
        let (policy, switched) = jammer.upcoming();

        slot.users.clear();
        users.choose(&mut self.users_rng, &mut slot.users);
        activity.push(&slot.users);
        jammer.jam(activity, jammed);

        let params = scenario.params();
        params.sensing.sense(activity.ago(0), jammed, &mut self.sensing_rng, slot);
        if params.traffic.hidden {
            slot.users.clear();
        }
        users.observe(slot);
        Step { slot, class: scenario.class_of(policy), switched, jammed }
    }
}
