//! One jammer, followed from slot to slot.

use std::collections::VecDeque;

use jamscope_core::{ChannelSet, Slot, class};

use super::Jammer;
use super::history::{History, LENGTH, Moment};
use super::namer::{Name, Namer};
use super::patterns::{Finding, Followed, Pattern};
use crate::footprint::{Footprint, mean_over};
use crate::policies::{self, Horizon, Tracker};
use crate::{Evidence, Stamp};

/// A jammer that comes back within this many slots is the same one.
pub(super) const LINGER: u64 = 25;

#[derive(Debug, Clone)]
pub(super) struct Track {
    pub id: u64,
    pub followed: Followed,
    pub start: Stamp,
    pub end: Stamp,
    /// The slots without a reading, in all and up to its end.
    blind: u64,
    blind_until_end: u64,
    namer: Namer,
    pub footprint: Footprint,
    /// Its cells in the last slots, the newest first.
    past: VecDeque<ChannelSet>,
    /// The tracker of the policy that it is named for, and that name.
    tracker: Option<Box<dyn Tracker>>,
    tracked: String,
    slot: Slot,
}

impl Track {
    /// Goes through a finding's slots, and so names it.
    pub(super) fn new(finding: Finding<Pattern>, history: &History, namer: Namer) -> Self {
        let start = history[finding.past.len() - 1].stamp.clone();
        let mut track = Self {
            id: 0,
            followed: Followed::new(finding.pattern),
            end: start.clone(),
            start,
            blind: 0,
            blind_until_end: 0,
            namer,
            footprint: Footprint::default(),
            past: VecDeque::new(),
            tracker: None,
            tracked: String::new(),
            slot: Slot::quiet(history.now().channels()),
        };
        for (age, own) in finding.past.iter().enumerate().rev() {
            track.remember().clone_from(own);
            track.record(&history[age], 0, true);
        }
        track.retrack(history);
        track
    }

    /// Makes room for its cells in a new slot.
    fn remember(&mut self) -> &mut ChannelSet {
        let spare = if self.past.len() == LENGTH { self.past.pop_back() } else { None };
        self.past.push_front(spare.unwrap_or_else(|| ChannelSet::empty(self.slot.channels())));
        &mut self.past[0]
    }

    /// Takes its cells in the newest slot, and returns them.
    pub(super) fn follow(&mut self, history: &History) -> &ChannelSet {
        self.remember();
        self.followed.follow(history, &mut self.past[0]);
        if self.followed.is_on() {
            self.record(history.now(), 0, self.followed.is_certain());
            self.retrack(history);
        }
        &self.past[0]
    }

    /// Counts its cells of some slots ago. Only where it `is_certain` do they move its end.
    fn record(&mut self, moment: &Moment, age: usize, is_certain: bool) {
        let own = &self.past[age];
        self.namer.push(&moment.slot, own, &self.followed.pattern);
        self.footprint.add(own);
        if moment.has_power {
            self.footprint.level.add(mean_over(own, |channel| Some(moment.hot(channel)?.level)));
            self.footprint.rise.add(mean_over(own, |channel| Some(moment.hot(channel)?.rise)));
        }
        self.blind += u64::from(moment.slot.observed.is_empty());
        if is_certain && !own.is_empty() {
            self.blind_until_end = self.blind;
            self.end.set(&moment.stamp);
        }
        self.track(moment, age);
    }

    fn track(&mut self, moment: &Moment, age: usize) {
        if let Some(tracker) = &mut self.tracker {
            self.slot.clone_from(&moment.slot);
            self.slot.jammed.clone_from(&self.past[age]);
            tracker.learn(&self.slot);
        }
    }

    /// Starts the tracker of its policy afresh if it has been renamed.
    fn retrack(&mut self, history: &History) {
        let policy = self.namer.name(&self.followed.pattern).policy;
        if policy != self.tracked {
            policy.clone_into(&mut self.tracked);
            let start = policies::profile(policy).tracker;
            self.tracker = start.map(|start| start(self.slot.channels(), Horizon::Whole));
            (0..self.past.len()).rev().for_each(|age| self.track(&history[age], age));
        }
    }

    /// Goes on as a newer track of the same jammer, whose slots since this one's end it counts.
    pub(super) fn absorb(&mut self, newer: Self, history: &History) {
        self.followed.continue_as(newer.followed.pattern);
        self.namer.reconsider();
        for (age, own) in newer.past.iter().enumerate().take(self.past.len()).rev() {
            let was_counted = !self.past[age].is_empty();
            self.past[age] |= own;
            if !was_counted && history[age].stamp.position > self.end.position {
                self.record(&history[age], age, true);
            }
        }
        self.end = newer.end;
    }

    /// The share of a newer track's cells, over the slots that both have, that this one took too.
    pub(super) fn share_of(&self, newer: &Self) -> f32 {
        let both = || self.past.iter().zip(&newer.past);
        let shared: usize = both().map(|(ours, theirs)| ours.overlap(theirs)).sum();
        shared as f32 / both().map(|(_, theirs)| theirs.len()).sum::<usize>().max(1) as f32
    }

    /// Whether a newer track's cells lay on or beside this one's in most slots, as the front of a slow,
    /// wide sweep does beside the rest of it.
    pub(super) fn adjoins(&self, newer: &Self) -> bool {
        let is_beside = |(ours, theirs): &(&ChannelSet, &ChannelSet)| {
            let mut near =
                theirs.iter().flat_map(|channel| channel.saturating_sub(2)..=channel + 2);
            near.any(|channel| ours.contains(channel))
        };
        let both = self.past.iter().zip(&newer.past).filter(|(ours, _)| !ours.is_empty());
        3 * both.clone().filter(is_beside).count() > 2 * both.count().max(8)
    }

    /// Its cells in the last slots, the newest first.
    pub(super) fn past(&self) -> impl Iterator<Item = &ChannelSet> {
        self.past.iter()
    }

    pub(super) fn namer(&self) -> &Namer {
        &self.namer
    }

    pub(super) fn name(&self) -> Name<'_> {
        self.namer.name(&self.followed.pattern)
    }

    /// Whether it has been gone for so long that it will not be taken up again.
    pub(super) fn is_over(&self, now: u64) -> bool {
        let period = self.followed.pattern.period().unwrap_or(0) as u64;
        !self.followed.is_on() && now > self.end.position + LINGER + period
    }

    pub(super) fn describe(&self, slot_seconds: Option<f64>) -> Jammer {
        let Name { policy, confidence } = self.name();
        let channels = self.footprint.channels(self.slot.channels());
        let slots = self.end.position.saturating_sub(self.start.position) + 1;
        let duty = (self.footprint.slots_on as f32
            / slots.saturating_sub(self.blind_until_end).max(1) as f32)
            .min(1.0);
        let period = self.followed.pattern.period();
        let evidence = match period {
            _ if policy == class::HOPPING => {
                Evidence::Hops { places: channels.blocks().count(), period }
            }
            Some(period) if policy == class::COMBAT => {
                Evidence::Pulses { channels: channels.clone(), period }
            }
            _ => {
                let sweep = self.followed.pattern.sweep().filter(|_| policy == class::SWEEPING);
                let tracked = sweep.or_else(|| self.tracker.as_ref()?.evidence());
                tracked.unwrap_or(Evidence::Occupancy(self.footprint.width() * duty))
            }
        };
        Jammer {
            id: self.id,
            start: self.start.clone(),
            end: self.end.clone(),
            policy: policy.to_owned(),
            confidence,
            channels,
            level: self.footprint.level.get(),
            above_usual: self.footprint.rise.get(),
            duty,
            evidence,
            slot_seconds,
        }
    }
}
