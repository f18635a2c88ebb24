//! From a verdict for each slot to a list of what happened when.

use std::collections::VecDeque;

use crate::data::Row;
use crate::evidence::Tally;
use crate::sim::policy::{FastReactive, Idle};
use crate::sim::{Activity, Slot};
use crate::{Evidence, Verdict};

/// A slot, as its file identifies it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Stamp {
    /// See [`Row::index`].
    pub index: u64,
    /// See [`Row::time`].
    pub time: String,
}

/// A stretch of slots with one prevailing verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct Episode {
    /// The first slot.
    pub start: Stamp,
    /// The last slot.
    pub end: Stamp,
    /// How many slots it has.
    pub slots: u64,
    /// The policy, or `None` if no verdict lasted.
    pub policy: Option<String>,
    /// That policy's mean probability; zero if there is none.
    pub confidence: f32,
    /// What was seen, measured on the slots and not by the network.
    pub evidence: Evidence,
}

/// Groups verdicts into episodes, in constant memory.
///
/// After a jammer, a policy starts an episode by holding for 4 slots in a row. Otherwise it takes
/// [`Self::SETTLED`] confident slots or twice as many of any kind, so that stray noise is not called
/// a jammer. A fast reaction always takes confidence there, since lost packets can mimic a weak one.
#[derive(Debug, Clone)]
pub struct Episodes {
    classes: Vec<String>,
    /// The slots that wait for enough later ones to be placed.
    waiting: VecDeque<Waiting>,
    spare: Option<Waiting>,
    users: Activity,
    class: Option<usize>,
    is_first: bool,
    span: (Stamp, Stamp),
    slots: u64,
    probability_sums: Vec<f64>,
    tally: Tally,
}

#[derive(Debug, Clone)]
struct Waiting {
    slot: Slot,
    stamp: Stamp,
    class: Option<usize>,
    probabilities: Vec<f32>,
}

impl Episodes {
    /// The slots that settle a verdict. A shorter recording is too short to judge.
    pub const SETTLED: usize = 10;
    /// More slots than any rule counts, since some may be lost slots, which have no say.
    const AHEAD: usize = 3 * Self::SETTLED;
    const CHANGED: usize = 4;
    const CONFIDENT: f32 = 0.97;

    /// Starts on a band of `channels`, for a model's classes.
    pub fn new(classes: &[String], channels: usize) -> Self {
        Self {
            classes: classes.to_vec(),
            waiting: VecDeque::new(),
            spare: None,
            users: Activity::new(channels),
            class: None,
            is_first: true,
            span: Default::default(),
            slots: 0,
            probability_sums: vec![0.0; classes.len()],
            tally: Tally::new(channels),
        }
    }

    /// Takes the next slot, and returns an episode if that shows one to have ended.
    pub fn push(&mut self, row: &Row, verdict: &Verdict) -> Option<Episode> {
        let fresh = || Waiting {
            slot: row.slot.clone(),
            stamp: Stamp::default(),
            class: None,
            probabilities: Vec::new(),
        };
        let mut entry = self.spare.take().unwrap_or_else(fresh);
        entry.slot.clone_from(&row.slot);
        entry.stamp.time.clone_from(&row.time);
        (entry.stamp.index, entry.class) = (row.index, verdict.class);
        verdict.probabilities.clone_into(&mut entry.probabilities);
        self.waiting.push_back(entry);
        if self.waiting.len() < Self::AHEAD { None } else { self.place() }
    }

    /// Ends the recording, and returns the episodes that are left.
    pub fn finish(mut self) -> Vec<Episode> {
        let mut episodes: Vec<_> = (0..self.waiting.len()).filter_map(|_| self.place()).collect();
        episodes.extend(self.close());
        episodes
    }

    /// Puts the oldest waiting slot into this episode or a new one.
    fn place(&mut self) -> Option<Episode> {
        let class = self.next_class();
        // The few slots that the recogniser needs to find its feet belong to what it then finds.
        let warming_up = self.is_first && self.class.is_none() && self.slots < Self::SETTLED as u64;
        let ended = if class == self.class || warming_up { None } else { self.close() };
        self.class = class;

        let mut entry = self.waiting.pop_front()?;
        self.users.push(&entry.slot.users);
        self.tally.add(&entry.slot, &self.users);
        self.probability_sums
            .iter_mut()
            .zip(&entry.probabilities)
            .for_each(|(sum, &p)| *sum += f64::from(p));
        if self.slots == 0 {
            self.span.0 = entry.stamp.clone();
        }
        std::mem::swap(&mut self.span.1, &mut entry.stamp);
        self.slots += 1;
        self.spare = Some(entry);
        ended
    }

    /// The class of the episode that the oldest waiting slot belongs to.
    fn next_class(&self) -> Option<usize> {
        let proposed = self.waiting.front()?.class;
        if proposed == self.class || self.starts_at(0) {
            return proposed;
        }
        let patience = if self.is_jamming() { Self::SETTLED } else { 2 * Self::SETTLED };
        let faded = self.waiting.len() >= patience
            && self.coming(0).take(patience).all(|entry| entry.class != self.class);
        // A few slots of doubt before the next episode do not make one of their own.
        self.class.filter(|_| !faded || (1..=Self::CHANGED).any(|at| self.starts_at(at)))
    }

    /// Whether the verdict of a waiting slot holds well enough to start an episode.
    fn starts_at(&self, at: usize) -> bool {
        let Some(class) = self.waiting.get(at).and_then(|entry| entry.class) else { return false };
        let run = self.coming(at).take_while(|entry| entry.class == Some(class));
        let confident = run.clone().filter(|entry| entry.probabilities[class] >= Self::CONFIDENT);
        let (run, recorded) = (run.count(), self.slots as usize + self.waiting.len());
        let whole_recording =
            self.is_first && recorded < Self::AHEAD && run == self.coming(at).count();
        match self.classes[class].as_str() {
            _ if self.is_jamming() => run >= Self::CHANGED,
            _ if whole_recording || confident.count() >= Self::SETTLED => true,
            Idle::NAME => run >= Self::SETTLED,
            FastReactive::NAME => false,
            _ => run >= 2 * Self::SETTLED,
        }
    }

    /// The waiting slots that were observed, from one on.
    fn coming(&self, from: usize) -> impl Iterator<Item = &Waiting> + Clone {
        self.waiting.iter().skip(from).filter(|entry| !entry.slot.observed.is_empty())
    }

    fn is_jamming(&self) -> bool {
        self.class.is_some_and(|class| self.classes[class] != Idle::NAME)
    }

    fn close(&mut self) -> Option<Episode> {
        let slots = Some(std::mem::take(&mut self.slots)).filter(|&slots| slots > 0)?;
        let policy = self.class.map(|class| self.classes[class].clone());
        let confidence =
            self.class.map_or(0.0, |class| self.probability_sums[class] / slots as f64) as f32;
        let evidence = self.tally.evidence(policy.as_deref());
        let (start, end) = std::mem::take(&mut self.span);
        self.probability_sums.fill(0.0);
        (self.tally, self.is_first) = (Tally::new(self.users.channels()), false);
        Some(Episode { start, end, slots, policy, confidence, evidence })
    }
}
