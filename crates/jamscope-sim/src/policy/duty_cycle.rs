use serde::{Deserialize, Serialize};

use super::{MAX_SLOTS, Policy};
use crate::{Activity, ChannelSet, Error, Rng};

/// A rhythm of jamming and resting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Duty {
    /// Slots of jamming.
    pub on: usize,
    /// Slots of rest that follow.
    pub off: usize,
    /// Whether the policy stands still while it rests, and then resumes where it stopped.
    #[serde(default)]
    pub pause: bool,
}

/// Rests a policy at regular times. The slots of rest keep its name.
#[derive(Debug, Clone)]
pub struct DutyCycle {
    inner: Box<dyn Policy>,
    duty: Duty,
    phase: usize,
}

impl DutyCycle {
    /// Wraps a policy, which starts with its slots of jamming.
    pub fn new(inner: Box<dyn Policy>, duty: Duty) -> Self {
        Self { inner, duty, phase: 0 }
    }
}

impl Policy for DutyCycle {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        if self.phase < self.duty.on {
            self.inner.jam(activity, rng, jammed);
        } else if !self.duty.pause {
            self.inner.jam(activity, rng, jammed);
            jammed.clear();
        }
        self.phase = (self.phase + 1) % (self.duty.on + self.duty.off);
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.phase = 0;
        self.inner.start(channels, rng);
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("duty.on", &self.duty.on, 1..=MAX_SLOTS / 2)?;
        Error::check("duty.off", &self.duty.off, 0..=MAX_SLOTS / 2)?;
        self.inner.prepare(channels)
    }
}
