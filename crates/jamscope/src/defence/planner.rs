//! Weighing the countermeasures, and picking channels.

use std::mem::take;

use jamscope_core::{ChannelSet, OutOfRange, Rng, Seed, Slot};
use rand::RngExt;

use super::ranking::Scored;
use super::{Choice, Request};
use crate::Error;
use crate::policies::{self, Countermeasure, Horizon, Stance};

/// The risk that is worth a hop to escape. It is a guess at what a hop costs a network.
const HOP_COST: f32 = 0.01;
/// The noise that breaks ties between risks. It is too small to cause a hop.
const TIE_NOISE: f32 = 0.1 * HOP_COST;
/// The noise that is added while roaming, which is large enough to.
const ROAMING_NOISE: f32 = 2.0 * HOP_COST;
/// The slots over which the rate of switching is averaged: about one spell of the paper's jammer.
const SWITCH_MEMORY: f32 = 64.0;
/// The rate that is assumed at first: between the paper's fast and slow jammers.
const FIRST_SWITCH_RATE: f32 = 0.1;
/// The rate never decays below this, and so never becomes denormal, which is slow.
const LEAST_SWITCH_RATE: f32 = 1e-6;

/// A countermeasure for each class that has one.
type Countermeasures = Vec<Option<Box<dyn Countermeasure>>>;

/// Picks channels, given a belief about the policy from any source. A
/// [`Defender`](super::Defender) joins one to a recogniser.
#[derive(Debug, Clone)]
pub struct Planner {
    request: Request,
    classes: Vec<String>,
    seed: Seed,
    countermeasures: Countermeasures,
    /// The countermeasures as they were before any slot, for a reset.
    initial: Countermeasures,
    beliefs: Vec<f32>,
    /// The recent rate at which the belief has moved, as a guess at the chance of a switch.
    switch_rate: f32,
    last_used: ChannelSet,
    risk: Vec<f32>,
    ranking: Vec<Scored>,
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
        let channels = request.allowed.band();
        let allowed = request.allowed.len();
        if users.saturating_add(decoys) > allowed {
            return Err(Error::Crowded { users, decoys, allowed });
        }
        OutOfRange::check("users", &users, 1..=allowed)?;
        let built_in = |class: &String| {
            let start = policies::profile(class).tracker?;
            Some(start(channels, Horizon::Recent) as Box<dyn Countermeasure>)
        };
        Ok(Self::start(request, classes.to_vec(), classes.iter().map(built_in).collect(), seed))
    }

    fn start(request: Request, classes: Vec<String>, initial: Countermeasures, seed: Seed) -> Self {
        let channels = request.allowed.band();
        Self {
            countermeasures: initial.clone(),
            initial,
            beliefs: vec![1.0 / classes.len() as f32; classes.len()],
            switch_rate: FIRST_SWITCH_RATE,
            last_used: ChannelSet::empty(channels),
            risk: vec![0.0; channels],
            ranking: vec![Scored::default(); request.allowed.len()],
            rng: seed.rng(),
            choice: Choice::silent(channels),
            request,
            classes,
            seed,
        }
    }

    /// Answers a class with this countermeasure, in place of any that it has.
    ///
    /// # Errors
    /// If the countermeasure's policy is not one of the planner's classes.
    pub fn with(mut self, countermeasure: impl Countermeasure + 'static) -> Result<Self, Error> {
        let policy = countermeasure.policy();
        let Some(class) = self.classes.iter().position(|name| name == policy) else {
            return Err(Error::UnknownClass { policy: policy.to_owned(), classes: self.classes });
        };
        self.initial[class] = Some(Box::new(countermeasure));
        self.countermeasures[class].clone_from(&self.initial[class]);
        Ok(self)
    }

    /// Forgets every slot so far, as if it were new. Ties are then broken as they first were.
    pub fn reset(&mut self) {
        *self = Self::start(
            self.request.clone(),
            take(&mut self.classes),
            take(&mut self.initial),
            self.seed,
        );
    }

    /// What it plans for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Takes note of a slot, and of each class's probability in it.
    ///
    /// # Panics
    /// If the slot fails [`Slot::check`], or there is not one belief for each class.
    pub fn observe(&mut self, slot: &Slot, beliefs: &[f32]) {
        slot.check(self.risk.len()).expect("the slot must be consistent");
        let moved: f32 =
            beliefs.iter().zip(&self.beliefs).map(|(new, old)| (new - old).max(0.0)).sum();
        self.switch_rate =
            (self.switch_rate + (moved - self.switch_rate) / SWITCH_MEMORY).max(LEAST_SWITCH_RATE);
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

    /// Raises each channel's risk to at least this, until the next slot is observed. It is for what
    /// takes channels and is no jammer.
    pub fn raise_risk(&mut self, least: impl IntoIterator<Item = f32>) {
        self.risk.iter_mut().zip(least).for_each(|(risk, least)| *risk = risk.max(least));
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
        for (entry, channel) in self.ranking.iter_mut().zip(allowed.iter()) {
            let hop = if self.last_used.contains(channel) { 0.0 } else { HOP_COST * (1.0 - roam) };
            let noise = (TIE_NOISE + ROAMING_NOISE * roam) * self.rng.random::<f32>();
            *entry = Scored { score: self.risk[channel] + hop + noise, channel };
        }

        let mut rest = &mut self.ranking[..];
        let decoys = if decoy > 0.5 { *decoys } else { 0 };
        for (set, count) in [(&mut self.choice.channels, *users), (&mut self.choice.decoys, decoys)]
        {
            set.clear();
            if count > 0 {
                rest.select_nth_unstable_by(count - 1, |a, b| a.score.total_cmp(&b.score));
                set.extend(rest[..count].iter().map(|entry| entry.channel));
                rest = &mut rest[count..];
            }
        }
        &self.choice
    }

    /// What [`Self::choose`] last returned.
    pub fn choice(&self) -> &Choice {
        &self.choice
    }

    /// Says what is done about a class and why, to a person.
    pub fn reason(&self, class: Option<usize>) -> String {
        let Some(class) = class else {
            return "the policy is in doubt; hedge against the likely ones".into();
        };
        match &self.countermeasures[class] {
            Some(answer) if answer.stance() == Stance::Decoy && self.request.decoys > 0 => {
                answer.reason() + "; send decoys to draw it off"
            }
            Some(answer) => answer.reason(),
            None => "no countermeasure is known for it, so these channels do not evade it".into(),
        }
    }
}
