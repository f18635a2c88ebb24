//! Weighing the countermeasures, and picking channels.

use rand::RngExt;

use super::combat::AvoidHeld;
use super::delayed_reactive::AvoidEcho;
use super::fast_reactive::SendDecoys;
use super::sweeping::AvoidSweep;
use super::{Countermeasure, Stance};
use crate::Error;
use crate::sim::policy::{Idle, Random};
use crate::sim::{self, ChannelSet, Rng, Seed, Slot};

/// The risk that is worth a hop to escape.
const HOP_COST: f32 = 0.01;
/// The noise that breaks ties between risks: always, and at most when roaming.
const JITTER: (f32, f32) = (0.001, 0.02);

/// What the network needs in each slot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// The channels that it may transmit on.
    pub allowed: ChannelSet,
    /// How many distinct channels it needs.
    pub users: usize,
    /// How many more it can spend on decoys.
    pub decoys: usize,
}

impl Request {
    /// Any `users` channels of a band, and no decoys. Panics as [`ChannelSet::empty`] does.
    pub fn new(channels: usize, users: usize) -> Self {
        Self { allowed: ChannelSet::of(channels, 0..channels), users, decoys: 0 }
    }
}

/// Where to transmit in the next slot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    /// A channel for each user.
    pub channels: ChannelSet,
    /// Other channels, on which to send decoys.
    pub decoys: ChannelSet,
}

impl Choice {
    /// Sets `active` to all that goes on the air: the users' channels and the decoys.
    pub fn on_air(&self, active: &mut ChannelSet) {
        active.clone_from(&self.channels);
        *active |= &self.decoys;
    }
}

/// Picks channels, given a belief about the policy from any source. A
/// [`Defender`](super::Defender) joins one to a recogniser.
#[derive(Debug)]
pub struct Planner {
    request: Request,
    classes: Vec<String>,
    /// By class.
    countermeasures: Vec<Option<Box<dyn Countermeasure>>>,
    beliefs: Vec<f32>,
    /// The recent rate at which the belief has moved, as a guess at the chance of a switch.
    switch_rate: f32,
    last_used: ChannelSet,
    risk: Vec<f32>,
    ranking: Vec<(f32, usize)>,
    rng: Rng,
    choice: Choice,
}

impl Planner {
    /// Plans with the built-in countermeasures for those of `classes` that have one.
    ///
    /// # Errors
    /// If there are no users, or they and the decoys outnumber the allowed channels.
    pub fn new(classes: &[String], request: Request, seed: Seed) -> Result<Self, Error> {
        let Request { users, decoys, .. } = request;
        let (channels, allowed) = (request.allowed.band(), request.allowed.len());
        if users.saturating_add(decoys) > allowed {
            return Err(Error::Crowded { users, decoys, allowed });
        }
        sim::Error::check("users", &users, 1..=allowed)?;
        let none = ChannelSet::empty(channels);
        let planner = Self {
            request,
            classes: classes.to_vec(),
            countermeasures: classes.iter().map(|_| None).collect(),
            beliefs: vec![1.0 / classes.len() as f32; classes.len()],
            switch_rate: 0.1,
            last_used: none.clone(),
            risk: vec![0.0; channels],
            ranking: Vec::with_capacity(channels),
            rng: seed.rng(),
            choice: Choice { channels: none.clone(), decoys: none },
        };
        Ok(planner
            .with(AvoidSweep::new(channels))
            .with(AvoidHeld::new(channels))
            .with(AvoidEcho::new(channels))
            .with(SendDecoys { budget: decoys }))
    }

    /// Answers a class with this countermeasure, if the class is among the planner's.
    #[must_use]
    pub fn with(mut self, countermeasure: impl Countermeasure + 'static) -> Self {
        if let Some(class) = self.classes.iter().position(|name| name == countermeasure.policy()) {
            self.countermeasures[class] = Some(Box::new(countermeasure));
        }
        self
    }

    /// Takes note of a slot, and of each class's probability in it.
    ///
    /// # Panics
    /// If the slot is on another band, or there is not one belief for each class.
    pub fn observe(&mut self, slot: &Slot, beliefs: &[f32]) {
        assert_eq!(slot.channels(), self.risk.len(), "the slot is on another band");
        let moved: f32 =
            beliefs.iter().zip(&self.beliefs).map(|(new, old)| (new - old).max(0.0)).sum();
        self.switch_rate = (self.switch_rate + (moved - self.switch_rate) / 64.0).max(1e-6);
        // Where the users go unrecorded, staying put means keeping to the last choice.
        let recorded = !slot.users.is_empty();
        self.last_used.clone_from(if recorded { &slot.users } else { &self.choice.channels });
        for (countermeasure, &belief) in self.countermeasures.iter_mut().zip(beliefs) {
            countermeasure
                .iter_mut()
                .for_each(|countermeasure| countermeasure.observe(slot, belief));
        }
        self.expect(beliefs);
    }

    /// Weighs the risks by these probabilities for the next slot, in place of the last slot's.
    ///
    /// # Panics
    /// If there is not one for each class.
    pub fn expect(&mut self, beliefs: &[f32]) {
        self.beliefs.copy_from_slice(beliefs);
        self.risk.fill(0.0);
        let fresh = self.switch_rate / beliefs.len() as f32;
        for (countermeasure, belief) in self.countermeasures.iter().zip(beliefs) {
            let weight = belief * (1.0 - self.switch_rate) + fresh;
            let risks =
                countermeasure.as_ref().map_or(&[][..], |countermeasure| countermeasure.risk());
            self.risk.iter_mut().zip(risks).for_each(|(sum, risk)| *sum += weight * risk);
        }
    }

    /// Each channel's risk of being jammed in the next slot, beyond what all channels share.
    pub fn risk(&self) -> &[f32] {
        &self.risk
    }

    /// Picks the allowed channels of least risk for the next slot.
    pub fn choose(&mut self) -> &Choice {
        let belief_in = |stance| {
            let answers = self.countermeasures.iter().zip(&self.beliefs);
            answers
                .filter(|(answer, _)| answer.as_ref().is_some_and(|a| a.stance() == stance))
                .map(|(_, belief)| belief)
                .sum::<f32>()
        };
        let decoy = belief_in(Stance::Decoy);
        let roam = decoy + belief_in(Stance::Roam);
        let Request { allowed, users, decoys } = &self.request;
        self.ranking.clear();
        self.ranking.extend(allowed.iter().map(|channel| {
            let hop = if self.last_used.contains(channel) { 0.0 } else { HOP_COST * (1.0 - roam) };
            (
                self.risk[channel] + hop + (JITTER.0 + JITTER.1 * roam) * self.rng.random::<f32>(),
                channel,
            )
        }));

        let mut rest = &mut self.ranking[..];
        let decoys = if decoy > 0.5 { *decoys } else { 0 };
        for (set, count) in [(&mut self.choice.channels, *users), (&mut self.choice.decoys, decoys)]
        {
            set.clear();
            if count > 0 {
                rest.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0));
                set.extend(rest[..count].iter().map(|&(_, channel)| channel));
                rest = &mut rest[count..];
            }
        }
        &self.choice
    }

    /// Says what is done about a class and why, to a person.
    pub fn reason(&self, class: Option<usize>) -> String {
        let Some(class) = class else {
            return "the policy is in doubt; hedge against the likely ones".into();
        };
        match (&self.countermeasures[class], self.classes[class].as_str()) {
            (Some(countermeasure), _) => countermeasure.reason(),
            (None, Random::NAME | Idle::NAME) => {
                "no channel is safer than another; stay put".into()
            }
            (None, _) => {
                "no countermeasure is known for it, so these channels do not evade it".into()
            }
        }
    }
}
