//! What each way of choosing channels delivers, against the same jammer.

use jamscope::Model;
use jamscope::defence::{Choice, Defender, Planner, Request};
use jamscope::sim::{ChannelSet, Rng, Scenario, Seed, Simulator, Slot, Step};
use rand::RngExt;

use crate::{Error, Score};

/// A way of choosing channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Uniformly at random.
    Random,
    /// Those with the lowest moving average of jamming, with weight 1/8.
    Blacklist,
    /// Shunning at once the last jammed channels, its own last ones, and the block that the
    /// scenario's width puts next. It needs no recogniser.
    AvoidAll,
    /// A [`Defender`].
    Recognised,
    /// The defender's countermeasures, told the policy of the coming slot.
    Oracle,
}

/// What a strategy achieved in one run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Delivery {
    /// The transmissions under each of the scenario's classes.
    pub by_class: Vec<Transmissions>,
    /// Users that moved to another channel, per slot.
    pub hops: f64,
    /// Decoy transmissions per slot.
    pub decoys: f64,
    /// How well the policy was recognised meanwhile; empty but for [`Strategy::Recognised`].
    pub recognition: Score,
}

/// Counts of transmissions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transmissions {
    /// All of them.
    pub sent: u64,
    /// Those that were not jammed.
    pub delivered: u64,
}

impl Delivery {
    /// The share of transmissions that were not jammed.
    pub fn delivered(&self) -> f64 {
        let delivered: u64 = self.by_class.iter().map(|class| class.delivered).sum();
        let sent: u64 = self.by_class.iter().map(|class| class.sent).sum();
        delivered as f64 / sent as f64
    }

    /// That share under one class; NaN if the jammer never drew it.
    pub fn delivered_under(&self, class: usize) -> f64 {
        self.by_class[class].delivered as f64 / self.by_class[class].sent as f64
    }
}

impl Strategy {
    /// Every strategy, from the least informed to the most.
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Blacklist, Self::AvoidAll, Self::Recognised, Self::Oracle];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["random", "blacklist", "avoid-all", "recognised", "oracle"][self as usize]
    }

    /// Plays `slots` slots in place of the scenario's own users. With one seed, all strategies
    /// meet the same jammer. Only the two that can tell a fast reactive jammer spend `decoys`.
    ///
    /// # Errors
    /// If the users and decoys do not fit on the band, or the model cannot read the scenario.
    pub fn play(
        self,
        scenario: &Scenario,
        model: &Model,
        decoys: usize,
        seed: Seed,
        slots: usize,
    ) -> Result<Delivery, Error> {
        let params = scenario.params();
        let classes = scenario.classes();
        let request = Request::new(params.channels, params.users).with_decoys(decoys);
        let mut player = match self {
            Self::Recognised => {
                Player::Defender(Box::new(Defender::new(model, request, seed.child(1))?))
            }
            Self::Oracle => Player::Oracle {
                planner: Box::new(Planner::new(classes, request, seed.child(1))?),
                beliefs: vec![0.0; classes.len()],
            },
            _ => Player::Rule(Rule::new(self, scenario, seed.child(1))),
        };
        let mut last = ChannelSet::empty(params.channels);
        let mut simulator = Simulator::with_users(scenario, seed.child(0), last.clone());
        let mut by_class = vec![Transmissions::default(); classes.len()];
        let mut recognition = Score::new(classes);
        let mut hops = 0;
        let mut decoys_sent = 0;
        for _ in 0..slots {
            let choice = player.choose(simulator.upcoming_class());
            choice.on_air(simulator.users_mut());
            hops += last.len() - last.overlap(&choice.channels);
            decoys_sent += choice.decoys.len();
            last.clone_from(&choice.channels);

            let step = simulator.step();
            let Transmissions { sent, delivered } = &mut by_class[step.class];
            *delivered += (last.len() - last.overlap(step.jammed)) as u64;
            *sent += last.len() as u64;
            player.observe(&step, &classes[step.class], &mut recognition)?;
        }
        let per_slot = |count: usize| count as f64 / slots as f64;
        Ok(Delivery { by_class, hops: per_slot(hops), decoys: per_slot(decoys_sent), recognition })
    }
}

enum Player {
    Rule(Rule),
    Defender(Box<Defender>),
    Oracle { planner: Box<Planner>, beliefs: Vec<f32> },
}

impl Player {
    fn choose(&mut self, upcoming: usize) -> &Choice {
        match self {
            Self::Rule(rule) => rule.choose(),
            Self::Defender(defender) => defender.choose(),
            Self::Oracle { planner, beliefs } => {
                beliefs.fill(0.0);
                beliefs[upcoming] = 1.0;
                planner.expect(beliefs);
                planner.choose()
            }
        }
    }

    fn observe(&mut self, step: &Step, truth: &str, recognition: &mut Score) -> Result<(), Error> {
        match self {
            Self::Rule(rule) => rule.observe(step.slot),
            Self::Defender(defender) => recognition.add(truth, &defender.observe(step.slot)?),
            Self::Oracle { planner, beliefs } => planner.observe(step.slot, beliefs),
        }
        Ok(())
    }
}

/// A strategy that needs no recogniser: a penalty for each channel, with ties broken at random.
struct Rule {
    strategy: Strategy,
    users: usize,
    width: usize,
    penalties: Vec<f32>,
    ranking: Vec<Candidate>,
    rng: Rng,
    choice: Choice,
}

struct Candidate {
    penalty: f32,
    tie_break: u32,
    channel: usize,
}

impl Rule {
    fn new(strategy: Strategy, scenario: &Scenario, seed: Seed) -> Self {
        let params = scenario.params();
        Self {
            strategy,
            users: params.users,
            width: params.width,
            penalties: vec![0.0; params.channels],
            ranking: Vec::new(),
            rng: seed.rng(),
            choice: Choice::silent(params.channels),
        }
    }

    fn observe(&mut self, slot: &Slot) {
        let channels = slot.channels();
        for (channel, penalty) in self.penalties.iter_mut().enumerate() {
            let jammed = f32::from(slot.jammed.contains(channel));
            let swept_next =
                slot.jammed.contains((channel + channels - self.width % channels) % channels);
            match self.strategy {
                Strategy::Blacklist if slot.observed.contains(channel) => {
                    *penalty += (jammed - *penalty) / 8.0
                }
                Strategy::AvoidAll => {
                    *penalty =
                        jammed + f32::from(slot.users.contains(channel)) + f32::from(swept_next)
                }
                _ => {}
            }
        }
    }

    fn choose(&mut self) -> &Choice {
        self.ranking.clear();
        self.ranking.extend(self.penalties.iter().enumerate().map(|(channel, &penalty)| {
            Candidate { penalty, tie_break: self.rng.random(), channel }
        }));
        self.ranking.select_nth_unstable_by(self.users - 1, |a, b| {
            a.penalty.total_cmp(&b.penalty).then(a.tie_break.cmp(&b.tie_break))
        });
        self.choice.channels.clear();
        self.choice.channels.extend(self.ranking[..self.users].iter().map(|entry| entry.channel));
        &self.choice
    }
}
