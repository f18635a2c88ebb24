//! What a policy must say of itself for the Bayes recognisers.

use std::fmt::Debug;

use smallvec::{SmallVec, smallvec};

use crate::{Activity, ChannelSet, Slot};

/// One policy's share of the posterior, over whatever hidden state the policy has.
pub trait Likelihood: Debug + Send {
    /// Moves one slot on: scales the mass held so far by `carried`, adds `fresh` mass for the
    /// policy starting in this slot, weighs both by the observation, and returns the new total.
    fn observe(&mut self, carried: f64, fresh: f64, observation: &Observation) -> f64;
}

/// The likelihood of a policy without hidden state.
pub struct Memoryless<F> {
    mass: f64,
    of_slot: F,
}

impl<F: Fn(&Observation) -> f64 + Send + 'static> Memoryless<F> {
    /// From the likelihood of one slot.
    pub fn boxed(of_slot: F) -> Box<dyn Likelihood> {
        Box::new(Self { mass: 0.0, of_slot })
    }
}

impl<F: Fn(&Observation) -> f64 + Send> Likelihood for Memoryless<F> {
    fn observe(&mut self, carried: f64, fresh: f64, observation: &Observation) -> f64 {
        self.mass = (self.mass * carried + fresh) * (self.of_slot)(observation);
        self.mass
    }
}

impl<F> Debug for Memoryless<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Memoryless").field("mass", &self.mass).finish_non_exhaustive()
    }
}

/// How well the latest slot fits each guess at what was jammed. Likelihoods share one unknown
/// factor, so only their ratios mean anything.
#[derive(Debug, Clone)]
pub struct Observation {
    read_as_free: Cell,
    read_as_jammed: Cell,
    cells: Vec<Cell>,
    activity: Activity,
    slots: usize,
}

/// The likelihood of a channel's readings if it was free, and if it was jammed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    pub free: f64,
    pub jammed: f64,
}

impl Cell {
    /// With no reading, both are equally likely.
    pub(crate) const UNOBSERVED: Self = Self { free: 1.0, jammed: 1.0 };
}

impl Observation {
    /// Nothing observed yet, on a band with these rates of false alarms and misses.
    pub fn new(channels: usize, false_alarm: f64, miss: f64) -> Self {
        Self {
            read_as_free: Cell { free: 1.0 - false_alarm, jammed: miss },
            read_as_jammed: Cell { free: false_alarm, jammed: 1.0 - miss },
            cells: vec![Cell::UNOBSERVED; channels],
            activity: Activity::new(channels),
            slots: 0,
        }
    }

    /// Moves on to the next slot.
    pub fn push(&mut self, slot: &Slot) {
        for (channel, cell) in self.cells.iter_mut().enumerate() {
            *cell = match slot.sensed(channel) {
                Some(true) => self.read_as_jammed,
                Some(false) => self.read_as_free,
                None => Cell::UNOBSERVED,
            };
        }
        self.activity.push(&slot.users);
        self.slots += 1;
    }

    /// The channels that were active `delay` slots ago, unless that was before the trace began.
    pub fn active(&self, delay: usize) -> Option<&ChannelSet> {
        (delay < self.slots).then(|| self.activity.ago(delay))
    }

    /// The likelihood that exactly these channels were jammed.
    pub fn exactly(&self, jammed: impl Fn(usize) -> bool) -> f64 {
        let cells = self.cells.iter().enumerate();
        cells.map(|(channel, cell)| if jammed(channel) { cell.jammed } else { cell.free }).product()
    }

    /// The likelihood that a uniformly random `count` of the `candidates` were jammed (all of
    /// them, if there are no more), and nothing else.
    pub fn some_of(&self, count: usize, candidates: impl Fn(usize) -> bool) -> f64 {
        let cells = || self.cells.iter().enumerate();
        let others: f64 =
            cells().filter(|(c, _)| !candidates(*c)).map(|(_, cell)| cell.free).product();
        others
            * mean_over_subsets(
                count,
                cells().filter(|(c, _)| candidates(*c)).map(|(_, &cell)| cell),
            )
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// The mean likelihood over all ways to jam `count` of the cells, or all if there are no more.
///
/// The sum is an elementary symmetric polynomial, so nothing is enumerated. It is kept as a mean,
/// which cannot overflow.
pub(crate) fn mean_over_subsets(count: usize, cells: impl Iterator<Item = Cell>) -> f64 {
    let mut means: SmallVec<[f64; 16]> = smallvec![0.0; count + 1];
    means[0] = 1.0;
    let mut seen = 0;
    for Cell { free, jammed } in cells {
        seen += 1;
        let each = 1.0 / seen as f64;
        for k in (1..=count.min(seen)).rev() {
            means[k] =
                (means[k] * free * (seen - k) as f64 + means[k - 1] * jammed * k as f64) * each;
        }
        means[0] *= free;
    }
    means[count.min(seen)]
}
