//! From a verdict for each slot to a list of what happened when.

use std::collections::VecDeque;

use crate::data::Row;
use crate::evidence::Tally;
use crate::sim::policy::Idle;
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
/// A policy starts an episode by holding for 4 slots in a row. At the start, after `idle` and where
/// no verdict has lasted, it takes [`Self::SETTLED`], so that stray noise is not called a jammer.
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
    const CHANGED: usize = 4;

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
        // Twice as many as settle a verdict, since some may be lost slots, which have no say.
        if self.waiting.len() < 2 * Self::SETTLED { None } else { self.place() }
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
        if proposed == self.class {
            return proposed;
        }
        let seen = self.waiting.iter().filter(|entry| !entry.slot.observed.is_empty());
        let coming = seen.map(|entry| entry.class).take(Self::SETTLED);
        let jamming = self.class.is_some_and(|class| self.classes[class] != Idle::NAME);
        let (run, left) =
            (coming.clone().take_while(|&class| class == proposed).count(), coming.clone().count());
        let whole_recording = self.is_first
            && self.slots as usize + self.waiting.len() < 2 * Self::SETTLED
            && run == left;
        if proposed.is_some()
            && (run >= if jamming { Self::CHANGED } else { Self::SETTLED } || whole_recording)
        {
            return proposed;
        }
        let faded =
            self.waiting.len() >= Self::SETTLED && coming.clone().all(|class| class != self.class);
        self.class.filter(|_| !faded)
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
