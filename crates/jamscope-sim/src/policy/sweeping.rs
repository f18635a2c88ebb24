use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{MAX_SLOTS, Policy};
use crate::{Activity, ChannelSet, Error, Likelihood, MAX_CHANNELS, Observation, Rng};

/// What a sweep does at the end of the band.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Edge {
    /// Carries on from the other end, modulo the band, as in the paper.
    #[default]
    Wrap,
    /// Starts again from the very first channel.
    Restart,
    /// Turns round.
    Bounce,
}

/// The course of a sweep.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    /// How many adjacent channels it jams.
    pub width: usize,
    /// How many channels it moves at a time; downward if negative.
    pub step: f64,
    /// How many slots it stays between moves.
    pub dwell: usize,
    /// How many channels it travels outside the band on each pass.
    pub gap: usize,
    /// What it does at the end of a pass.
    pub edge: Edge,
}

impl Sweep {
    /// The paper's sweep, which moves up by its own width in each slot.
    pub fn new(width: usize) -> Self {
        Self { width, step: width as f64, dwell: 1, gap: 0, edge: Edge::Wrap }
    }

    /// The distance after which the course repeats.
    fn period(&self, channels: usize) -> usize {
        let span = channels + self.gap;
        if self.edge == Edge::Bounce { (2 * (span - self.width)).max(1) } else { span }
    }
}

/// The paper's SJ: jams a block of adjacent channels that moves along the band from a random start.
#[derive(Debug, Clone, Copy)]
pub struct Sweeping {
    sweep: Sweep,
    /// The distance along the course.
    position: f64,
    age: usize,
}

impl Sweeping {
    /// The class.
    pub const NAME: &str = jamscope_core::class::SWEEPING;

    /// Follows a course.
    pub fn new(sweep: Sweep) -> Self {
        Self { sweep, position: 0.0, age: 0 }
    }
}

impl Policy for Sweeping {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, activity: &Activity, _: &mut Rng, jammed: &mut ChannelSet) {
        let Sweep { width, step, dwell, edge, .. } = self.sweep;
        let channels = activity.channels();
        let period = self.sweep.period(channels);
        let along = self.position as usize;
        let first = if edge == Edge::Bounce { along.min(period - along) } else { along };
        let block = (first..first + width).map(|c| if edge == Edge::Wrap { c % period } else { c });
        // A downward sweep is an upward one in a mirror.
        let inside = block.filter(|&c| c < channels);
        jammed.extend(inside.map(|c| if step < 0.0 { channels - 1 - c } else { c }));

        self.age += 1;
        if self.age == dwell {
            self.age = 0;
            self.position += step.abs();
            if self.position >= period as f64 {
                self.position =
                    if edge == Edge::Restart { 0.0 } else { self.position % period as f64 };
            }
        }
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.position = rng.random_range(0..self.sweep.period(channels)) as f64;
        self.age = 0;
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        let Sweep { width, step, dwell, gap, .. } = &self.sweep;
        Error::check("width", width, 1..=channels)?;
        Error::check("dwell", dwell, 1..=MAX_SLOTS)?;
        Error::check("gap", gap, 0..=64 * MAX_CHANNELS)?;
        Error::check("the size of step", &step.abs(), 0.001..=(channels + gap) as f64)
    }

    fn likelihood(&self, channels: usize) -> Option<Box<dyn Likelihood>> {
        let Sweep { width, step, dwell: 1, gap: 0, edge: Edge::Wrap } = self.sweep else {
            return None;
        };
        let shift = step.rem_euclid(channels as f64) as usize;
        (step.fract() == 0.0)
            .then(|| Box::new(Positions { width, shift, mass: vec![0.0; channels] }) as _)
    }
}

/// One hypothesis for each channel at which the block may begin.
#[derive(Debug)]
struct Positions {
    width: usize,
    shift: usize,
    mass: Vec<f64>,
}

impl Likelihood for Positions {
    fn observe(&mut self, carried: f64, fresh: f64, observation: &Observation) -> f64 {
        let channels = self.mass.len();
        self.mass.rotate_right(self.shift);
        for (first, mass) in self.mass.iter_mut().enumerate() {
            let end = first + self.width;
            let block = observation.exactly(|c| (first..end).contains(&c) || c + channels < end);
            *mass = (*mass * carried + fresh / channels as f64) * block;
        }
        self.mass.iter().sum()
    }
}
