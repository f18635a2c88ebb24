//! From a verdict for each slot to a list of what happened when.

use std::collections::VecDeque;

use jamscope_core::{ChannelSet, Row, Slot};

use crate::footprint::{Footprint, mean_over};
use crate::policies::{self, Horizon, Onset, Profile, Tracker};
use crate::{Evidence, Stamp, Verdict};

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
    /// The channels that were jammed, apart from strays.
    pub channels: ChannelSet,
    /// The share of its observed slots in which something was jammed.
    pub duty: f32,
    /// The mean power of the jammed cells in dB, if the recording holds powers.
    pub level: Option<f32>,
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
    pushed: u64,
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
    footprint: Footprint,
    probability_sums: Vec<f64>,
    tracker: Option<Box<dyn Tracker>>,
}

#[derive(Debug, Clone)]
struct Waiting {
    slot: Slot,
    stamp: Stamp,
    level: Option<f32>,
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
            pushed: 0,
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
            level: None,
            class: None,
            probabilities: Vec::new(),
        };
        let mut entry = self.spare.take().unwrap_or_else(fresh);
        entry.slot.clone_from(&row.slot);
        entry.stamp.copy_from(row, self.pushed);
        self.pushed += 1;
        entry.level = (!row.power.is_empty())
            .then(|| mean_over(&row.slot.jammed, |c| row.power.get(c).copied()))
            .flatten();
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

    /// Places the waiting slots whose place no later slot can change, until an episode ends. That gives
    /// the same episodes sooner.
    pub(crate) fn hasten(&mut self) -> Option<Episode> {
        // A recording that ends before then is judged by a rule of its own.
        while self.pushed >= Self::AHEAD as u64 && self.is_decided() {
            if let Some(ended) = self.place() {
                return Some(ended);
            }
        }
        None
    }

    /// Whether [`Self::next_class`] would give the same with more slots to look at.
    fn is_decided(&self) -> bool {
        let Some(&Waiting { class: proposed, .. }) = self.waiting.front() else { return false };
        if proposed == self.open.class || self.starts_at(0) {
            return true;
        }
        let may_start = proposed.is_some() && self.coming(0).all(|entry| entry.class == proposed);
        let goes_on =
            self.coming(0).take(self.patience()).any(|entry| entry.class == self.open.class);
        !may_start && (goes_on || (1..=Self::CHANGED).any(|at| self.starts_at(at)))
    }

    /// The slots without its own verdict that end the open episode.
    fn patience(&self) -> usize {
        if self.is_jamming() { Self::SETTLED } else { 2 * Self::SETTLED }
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
        let patience = self.patience();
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

    /// The episode that slots are being added to, as it stands. It trails the last push by 29 slots.
    pub fn open_episode(&self) -> Option<Episode> {
        let OpenEpisode {
            class,
            start,
            end,
            slots,
            observed_slots,
            footprint,
            probability_sums,
            tracker,
        } = Some(&self.open).filter(|open| open.slots > 0)?;
        let observed = (*observed_slots).max(1) as f32;
        let occupancy = Evidence::Occupancy(footprint.cells as f32 / observed);
        Some(Episode {
            start: start.clone(),
            end: end.clone(),
            slots: *slots,
            policy: class.map(|class| self.classes[class].clone()),
            confidence: class.map_or(0.0, |class| probability_sums[class] / *slots as f64) as f32,
            channels: footprint.channels(self.channels),
            duty: footprint.slots_on as f32 / observed,
            level: footprint.level.get(),
            evidence: tracker.as_ref().and_then(|tracker| tracker.evidence()).unwrap_or(occupancy),
        })
    }

    /// Whether the open episode may be a jammer's, and has enough slots for evidence. One that has no
    /// policy is offered only now and then, since it may go on for ever.
    pub(crate) fn is_worth_a_look(&self) -> bool {
        let is_due = self.open.class.is_none() && self.pushed.is_multiple_of(Self::SETTLED as u64);
        self.open.slots >= Self::SETTLED as u64 && (is_due || self.is_jamming())
    }

    fn close(&mut self) -> Option<Episode> {
        let episode = self.open_episode()?;
        self.open = OpenEpisode::default();
        self.is_first = false;
        self.opening.clear();
        Some(episode)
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
        self.footprint.add(&entry.slot.jammed);
        self.footprint.level.add(entry.level);
        for (sum, &probability) in self.probability_sums.iter_mut().zip(&entry.probabilities) {
            *sum += f64::from(probability);
        }
        if let Some(tracker) = &mut self.tracker {
            tracker.learn(&entry.slot);
        }
    }
}
