//! `combat`: channels that are held for a while, or for ever.

use jamscope_core::{ChannelSet, Slot, class};

use super::{Countermeasure, Horizon, Profile, Tracker};
use crate::Evidence;

pub(super) const PROFILE: Profile = Profile {
    name: class::COMBAT,
    tracker: Some(|channels, horizon| Box::new(HoldTracker::new(channels, horizon))),
    ..Profile::PLAIN
};

/// With this, the last slot outweighs all before it, but one miss does not clear a channel.
const RETENTION: f64 = 0.4;
/// The share of slots in which a steady channel is jammed. It leaves room for misses.
const STEADY: f64 = 0.8;
/// The count of readings below which a share would be mostly rounding error.
const FEWEST_READINGS: f64 = 1e-3;

/// Estimates the share of slots in which each channel is jammed, which is also its risk.
#[derive(Debug, Clone)]
struct HoldTracker {
    horizon: Horizon,
    slots: f64,
    /// For each channel, the slots in which it was jammed, and those in which it went unobserved.
    jammed: Vec<f64>,
    unobserved: Vec<f64>,
    current: Hold,
    longest: Hold,
    risk: Vec<f32>,
}

/// A set of channels that stayed jammed, unchanged, for so many slots.
#[derive(Debug, Clone)]
struct Hold {
    channels: ChannelSet,
    slots: u64,
}

impl HoldTracker {
    fn new(channels: usize, horizon: Horizon) -> Self {
        let none = Hold { channels: ChannelSet::empty(channels), slots: 0 };
        Self {
            horizon,
            slots: 0.0,
            jammed: vec![0.0; channels],
            unobserved: vec![0.0; channels],
            current: none.clone(),
            longest: none,
            risk: vec![0.0; channels],
        }
    }

    fn count(&mut self, slot: &Slot) {
        let observed = slot.observed.len();
        if observed == 0 {
            return;
        }
        self.horizon.age(std::slice::from_mut(&mut self.slots), RETENTION);
        self.horizon.age(&mut self.jammed, RETENTION);
        self.horizon.age(&mut self.unobserved, RETENTION);
        self.slots += 1.0;
        slot.jammed.iter().for_each(|channel| self.jammed[channel] += 1.0);
        if observed < slot.channels() {
            for (channel, count) in self.unobserved.iter_mut().enumerate() {
                *count += f64::from(!slot.observed.contains(channel));
            }
        }
    }
}

/// The jammed share of a channel's readings, if it has any.
fn share(jammed: f64, readings: f64) -> Option<f64> {
    (readings > FEWEST_READINGS).then(|| jammed / readings)
}

impl Tracker for HoldTracker {
    fn learn(&mut self, slot: &Slot) {
        self.count(slot);
        if slot.observed.is_empty() {
            return;
        }
        let unchanged = self.current.channels == slot.jammed;
        self.current.slots = if unchanged { self.current.slots + 1 } else { 1 };
        self.current.channels.clone_from(&slot.jammed);
        if self.current.slots > self.longest.slots && !slot.jammed.is_empty() {
            self.longest.channels.clone_from(&slot.jammed);
            self.longest.slots = self.current.slots;
        }
    }

    fn evidence(&self) -> Option<Evidence> {
        let channels = self.jammed.len();
        let is_steady =
            |&c: &usize| share(self.jammed[c], self.slots - self.unobserved[c]) >= Some(STEADY);
        let steady = ChannelSet::of(channels, (0..channels).filter(is_steady));
        Some(if steady.is_empty() {
            Evidence::Holds { longest: self.longest.channels.clone(), slots: self.longest.slots }
        } else {
            Evidence::Steady(steady)
        })
    }
}

impl Countermeasure for HoldTracker {
    fn policy(&self) -> &str {
        PROFILE.name
    }

    /// It learns from every slot, whatever the belief, since a hold is only named once it has begun.
    fn observe(&mut self, slot: &Slot, _: f32) {
        self.count(slot);
        for ((risk, &jammed), unobserved) in
            self.risk.iter_mut().zip(&self.jammed).zip(&self.unobserved)
        {
            // A channel that has long gone unobserved keeps the risk that it had.
            *risk = share(jammed, self.slots - unobserved).map_or(*risk, |share| share as f32);
        }
    }

    fn risk(&self) -> &[f32] {
        &self.risk
    }

    fn reason(&self) -> String {
        "avoid the channels that are being held".into()
    }
}
