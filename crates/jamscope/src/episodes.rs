//! From a verdict for each slot to a list of what happened when.

use std::collections::VecDeque;

use jamscope_core::{Row, Slot};

use crate::policies::{self, Horizon, Onset, Profile, Tracker};
use crate::{Evidence, Verdict};

/// A slot, as its file identifies it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp {
    /// See [`Row::index`].
    pub index: u64,
    /// See [`Row::time`].
    pub time: String,
}

/// A stretch of slots with one prevailing verdict.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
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
    profiles: Vec<&'static Profile>,
    channels: usize,
    /// The slots that wait for enough later ones to be placed.
    waiting: VecDeque<Waiting>,
    spare: Option<Waiting>,
    is_first: bool,
    /// The slots that came before the first episode had a class. They belong to it once it has.
    opening: Vec<Slot>,
    open: OpenEpisode,
}

/// The episode that slots are being added to.
#[derive(Debug, Clone, Default)]
struct OpenEpisode {
    class: Option<usize>,
    start: Stamp,
    end: Stamp,
    slots: u64,
    observed_slots: u64,
    jammed_cells: u64,
    probability_sums: Vec<f64>,
    tracker: Option<Box<dyn Tracker>>,
}

#[derive(Debug, Clone)]
struct Waiting {
    slot: Slot,
    stamp: Stamp,
    class: Option<usize>,
    probabilities: Vec<f32>,
}

impl Episodes {
    /// The slots that settle a verdict. It takes twice as many if they are not confident.
    pub const SETTLED: usize = 10;
    /// More slots than any rule counts, since some may be lost slots, which have no say.
    const AHEAD: usize = 3 * Self::SETTLED;
    /// The shortest spell of the paper's jammer, less the slot that it takes to notice.
    const CHANGED: usize = 4;
    /// A guess, above what noise alone keeps up for [`Self::SETTLED`] slots in the tests.
    const CONFIDENT: f32 = 0.97;

    /// Starts on a band of `channels`, for a model's classes.
    pub fn new(classes: &[String], channels: usize) -> Self {
        Self {
            classes: classes.to_vec(),
            profiles: classes.iter().map(|class| policies::profile(class)).collect(),
            channels,
            waiting: VecDeque::new(),
            spare: None,
            is_first: true,
            opening: Vec::new(),
            open: OpenEpisode::default(),
        }
    }

    /// Takes the next slot, and returns an episode if that shows one to have ended.
    ///
    /// # Panics
    /// If the slot is on another band.
    pub fn push(&mut self, row: &Row, verdict: &Verdict) -> Option<Episode> {
        assert_eq!(row.slot.channels(), self.channels, "the slot is on another band");
        let fresh = || Waiting {
            slot: row.slot.clone(),
            stamp: Stamp::default(),
            class: None,
            probabilities: Vec::new(),
        };
        let mut entry = self.spare.take().unwrap_or_else(fresh);
        entry.slot.clone_from(&row.slot);
        entry.stamp.time.clone_from(&row.time);
        entry.stamp.index = row.index;
        entry.class = verdict.class;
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
        let is_opening =
            self.is_first && self.open.class.is_none() && self.open.slots < Self::SETTLED as u64;
        let ended = if class == self.open.class || is_opening { None } else { self.close() };
        if class != self.open.class {
            self.name_episode(class);
        }

        let mut entry = self.waiting.pop_front()?;
        if is_opening && class.is_none() {
            self.opening.push(entry.slot.clone());
        }
        self.open.add(&mut entry);
        self.spare = Some(entry);
        ended
    }

    /// Gives the open episode its class, and that policy's tracker.
    fn name_episode(&mut self, class: Option<usize>) {
        let start = class.and_then(|class| self.profiles[class].tracker);
        self.open.class = class;
        self.open.tracker = start.map(|start| start(self.channels, Horizon::Whole));
        if let Some(tracker) = &mut self.open.tracker {
            self.opening.iter().for_each(|slot| tracker.learn(slot));
        }
    }

    /// The class of the episode that the oldest waiting slot belongs to.
    fn next_class(&self) -> Option<usize> {
        let proposed = self.waiting.front()?.class;
        if proposed == self.open.class || self.starts_at(0) {
            return proposed;
        }
        let patience = if self.is_jamming() { Self::SETTLED } else { 2 * Self::SETTLED };
        let faded = self.waiting.len() >= patience
            && self.coming(0).take(patience).all(|entry| entry.class != self.open.class);
        // A few slots of doubt before the next episode do not make one of their own.
        self.open.class.filter(|_| !faded || (1..=Self::CHANGED).any(|at| self.starts_at(at)))
    }

    /// Whether the verdict of a waiting slot holds well enough to start an episode.
    fn starts_at(&self, at: usize) -> bool {
        let Some(class) = self.waiting.get(at).and_then(|entry| entry.class) else { return false };
        let run = self.coming(at).take_while(|entry| entry.class == Some(class));
        let confident = run.clone().filter(|entry| entry.probabilities[class] >= Self::CONFIDENT);
        let run = run.count();
        let recorded = self.open.slots as usize + self.waiting.len();
        let whole_recording =
            self.is_first && recorded < Self::AHEAD && run == self.coming(at).count();
        match self.profiles[class].onset {
            _ if self.is_jamming() => run >= Self::CHANGED,
            _ if whole_recording || confident.count() >= Self::SETTLED => true,
            Onset::Quick => run >= Self::SETTLED,
            Onset::Slow => run >= 2 * Self::SETTLED,
            Onset::OnlyConfident => false,
        }
    }

    /// The waiting slots that were observed, from one on.
    fn coming(&self, from: usize) -> impl Iterator<Item = &Waiting> + Clone {
        self.waiting.iter().skip(from).filter(|entry| !entry.slot.observed.is_empty())
    }

    fn is_jamming(&self) -> bool {
        self.open.class.is_some_and(|class| self.profiles[class].is_jammer)
    }

    fn close(&mut self) -> Option<Episode> {
        let OpenEpisode {
            class,
            start,
            end,
            slots,
            observed_slots,
            jammed_cells,
            probability_sums,
            tracker,
        } = Some(std::mem::take(&mut self.open)).filter(|open| open.slots > 0)?;
        self.is_first = false;
        self.opening.clear();
        let occupancy = Evidence::Occupancy(jammed_cells as f32 / observed_slots.max(1) as f32);
        Some(Episode {
            start,
            end,
            slots,
            policy: class.map(|class| self.classes[class].clone()),
            confidence: class.map_or(0.0, |class| probability_sums[class] / slots as f64) as f32,
            evidence: tracker.and_then(|tracker| tracker.evidence()).unwrap_or(occupancy),
        })
    }
}

impl OpenEpisode {
    /// Adds a slot, and takes its stamp.
    fn add(&mut self, entry: &mut Waiting) {
        if self.slots == 0 {
            self.start = entry.stamp.clone();
            self.probability_sums = vec![0.0; entry.probabilities.len()];
        }
        std::mem::swap(&mut self.end, &mut entry.stamp);
        self.slots += 1;
        self.observed_slots += u64::from(!entry.slot.observed.is_empty());
        self.jammed_cells += entry.slot.jammed.len() as u64;
        for (sum, &probability) in self.probability_sums.iter_mut().zip(&entry.probabilities) {
            *sum += f64::from(probability);
        }
        if let Some(tracker) = &mut self.tracker {
            tracker.learn(&entry.slot);
        }
    }
}
