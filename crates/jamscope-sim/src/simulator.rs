//! The slot loop.

use crate::jammer::Jammer;
use crate::{Activity, ChannelSet, Network, Rng, Scenario, Seed, Slot, Users};

/// One simulated slot: what the network knows, and the truth behind it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Step<'a> {
    /// What the network knows.
    pub slot: &'a Slot,
    /// The jammer's policy, as an index into [`Scenario::classes`].
    pub class: usize,
    /// Whether the policy was drawn, and so started afresh, in this slot.
    pub switched: bool,
    /// The channels that were really jammed.
    pub jammed: &'a ChannelSet,
    /// The channels that the network really sent on, even if the slot hides them.
    pub active: &'a ChannelSet,
}

/// Plays out a scenario, one slot at a time and without allocating.
#[derive(Debug, Clone)]
pub struct Simulator<U = Network> {
    scenario: Scenario,
    users: U,
    run: Run,
}

/// All that changes from slot to slot, apart from the users.
#[derive(Debug, Clone)]
struct Run {
    users_rng: Rng,
    sensing_rng: Rng,
    jammer: Jammer,
    activity: Activity,
    jammed: ChannelSet,
    slot: Slot,
}

/// The children of a simulator's seed. Each part draws from its own, so that a change to one part
/// leaves the others as they were.
mod stream {
    pub(super) const USERS: u64 = 0;
    pub(super) const SENSING: u64 = 1;
    pub(super) const JAMMER: u64 = 2;
    pub(super) const PAST: u64 = 3;
    pub(super) const USERS_START: u64 = 4;
}

impl Run {
    fn new(scenario: &Scenario, seed: Seed) -> Self {
        let params = scenario.params();
        let mut activity = Activity::new(params.channels);
        let mut active = ChannelSet::empty(params.channels);
        // The network was on the air before the trace begins, so there is a past to react to.
        let mut past_rng = seed.child(stream::PAST).rng();
        for _ in 0..Activity::MAX_DELAY {
            active.draw(params.users, &mut past_rng);
            activity.push(&active);
        }
        Self {
            users_rng: seed.child(stream::USERS).rng(),
            sensing_rng: seed.child(stream::SENSING).rng(),
            jammer: Jammer::new(scenario, seed.child(stream::JAMMER)),
            activity,
            jammed: ChannelSet::empty(params.channels),
            slot: Slot::quiet(params.channels),
        }
    }
}

impl Simulator {
    /// Simulates the scenario's own users.
    pub fn new(scenario: &Scenario, seed: Seed) -> Self {
        let params = scenario.params();
        let rng = &mut seed.child(stream::USERS_START).rng();
        let users = Network::new(params.traffic, params.channels, params.users, rng);
        Self::with_users(scenario, seed, users)
    }
}

impl<U: Users> Simulator<U> {
    /// Simulates other users. With one seed, all users meet the same sequence of policies.
    pub fn with_users(scenario: &Scenario, seed: Seed, users: U) -> Self {
        Self { scenario: scenario.clone(), users, run: Run::new(scenario, seed) }
    }

    /// Starts again from the first slot, as a new simulator with this seed would.
    pub fn reset(&mut self, seed: Seed) {
        self.users.reset(&mut seed.child(stream::USERS_START).rng());
        self.run = Run::new(&self.scenario, seed);
    }

    /// The users.
    pub fn users_mut(&mut self) -> &mut U {
        &mut self.users
    }

    /// The class of the next slot. Users cannot reach this; it is for measuring them against an oracle.
    pub fn upcoming_class(&self) -> usize {
        self.scenario.class_of(self.run.jammer.upcoming())
    }

    /// Plays the next slot.
    pub fn step(&mut self) -> Step<'_> {
        let Self { scenario, users, run } = self;
        let Run { users_rng, sensing_rng, jammer, activity, jammed, slot } = run;
        let class = scenario.class_of(jammer.upcoming());
        let switched = jammer.has_switched();

        slot.users.clear();
        users.choose(users_rng, &mut slot.users);
        activity.push(&slot.users);
        jammer.jam(activity, jammed);

        let params = scenario.params();
        params.sensing.sense(activity.ago(0), jammed, sensing_rng, slot);
        if params.traffic.hidden {
            slot.users.clear();
        }
        users.observe(slot);
        Step { slot, class, switched, jammed, active: activity.ago(0) }
    }
}
