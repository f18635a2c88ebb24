use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{MAX_SLOTS, Policy};
use crate::likelihood::{Cell, mean_over_subsets};
use crate::{Activity, ChannelSet, Error, Likelihood, Observation, Rng};

/// How long [`Combat`] keeps its channels: a number of slots, or `"forever"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", expecting = "a number of slots, or \"forever\"")]
pub enum Hold {
    /// Until the jammer switches policy.
    Forever,
    /// The paper's M.
    #[serde(untagged)]
    Slots(usize),
}

impl FromStr for Hold {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "forever" { Ok(Self::Forever) } else { text.parse().map(Self::Slots) }
    }
}

/// The paper's CJ: jams distinct random channels, holds them, then draws anew.
#[derive(Debug, Clone)]
pub struct Combat {
    width: usize,
    hold: Hold,
    aimed: bool,
    held: ChannelSet,
    age: usize,
}

impl Combat {
    /// The class.
    pub const NAME: &str = jamscope_core::class::COMBAT;

    /// Holds `width` channels at a time.
    pub fn new(width: usize, hold: Hold) -> Self {
        Self { width, hold, aimed: false, held: ChannelSet::empty(1), age: 0 }
    }

    /// Whether it takes channels that are active when it draws, in place of random ones.
    #[must_use]
    pub fn aimed(self, aimed: bool) -> Self {
        Self { aimed, ..self }
    }
}

impl Policy for Combat {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        if self.age == 0 || Hold::Slots(self.age) == self.hold {
            self.age = 0;
            if self.aimed && !activity.ago(0).is_empty() {
                self.held.clone_from(activity.ago(0));
                self.held.thin(self.width, rng);
            } else {
                self.held.draw(self.width, rng);
            }
        }
        self.age += 1;
        jammed.clone_from(&self.held);
    }

    fn start(&mut self, _: usize, _: &mut Rng) {
        self.age = 0;
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        self.held = ChannelSet::empty(channels);
        if let Hold::Slots(slots) = &self.hold {
            Error::check("hold", slots, 1..=MAX_SLOTS)?;
        }
        Error::check("width", &self.width, 1..=channels)
    }

    fn likelihood(&self, channels: usize) -> Option<Box<dyn Likelihood>> {
        // Each slot of a hold is a hypothesis to keep, so long holds are out of reach.
        let (Hold::Slots(slots @ ..=1000), false) = (self.hold, self.aimed) else {
            return None;
        };
        let draw = Draw { mass: 0.0, cells: vec![Cell::UNOBSERVED; channels], mean: 1.0 };
        Some(Box::new(Draws { width: self.width, by_age: vec![draw; slots] }))
    }
}

/// One hypothesis for each slot in which the present hold may have begun.
#[derive(Debug)]
struct Draws {
    width: usize,
    by_age: Vec<Draw>,
}

#[derive(Debug, Clone)]
struct Draw {
    mass: f64,
    /// Each channel's evidence since the hold began, scaled so as not to underflow.
    cells: Vec<Cell>,
    /// Their likelihood, over all the sets that may have been drawn.
    mean: f64,
}

impl Likelihood for Draws {
    fn observe(&mut self, carried: f64, fresh: f64, observation: &Observation) -> f64 {
        // The oldest hold has run out, which is the same as starting afresh.
        self.by_age.rotate_right(1);
        self.by_age.iter_mut().for_each(|draw| draw.mass *= carried);
        let newest = &mut self.by_age[0];
        newest.cells.fill(Cell::UNOBSERVED);
        newest.mass += fresh;
        newest.mean = 1.0;

        let live = self.by_age.iter_mut().filter(|draw| draw.mass > 0.0);
        live.map(|draw| draw.observe(self.width, observation)).sum()
    }
}

impl Draw {
    fn observe(&mut self, width: usize, observation: &Observation) -> f64 {
        let mut scale = 1.0;
        for (cell, now) in self.cells.iter_mut().zip(observation.cells()) {
            let free = cell.free * now.free;
            let jammed = cell.jammed * now.jammed;
            let largest = free.max(jammed).max(f64::MIN_POSITIVE);
            *cell = Cell { free: free / largest, jammed: jammed / largest };
            scale *= largest;
        }
        let mean = mean_over_subsets(width, self.cells.iter().copied());
        self.mass *= scale * (mean / self.mean);
        self.mean = mean;
        self.mass
    }
}
