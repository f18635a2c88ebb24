//! How the network's users pick their channels.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::{ChannelSet, Error, Rng, Slot};

/// A way to pick channels. The choice is a set, so users never collide.
///
/// An implementation hears of a slot only after choosing for it, and never of the true policy.
pub trait Users {
    /// Adds the channels to transmit on in the coming slot to `active`, which starts empty.
    fn choose(&mut self, rng: &mut Rng, active: &mut ChannelSet);

    /// Takes note of what was sensed in the slot just gone.
    fn observe(&mut self, _slot: &Slot) {}

    /// Forgets every slot so far, when the simulator is reset.
    fn reset(&mut self, _rng: &mut Rng) {}
}

/// Users who transmit on exactly these channels. Change them between slots to steer by hand.
impl Users for ChannelSet {
    fn choose(&mut self, _: &mut Rng, active: &mut ChannelSet) {
        active.clone_from(self);
    }
}

/// Where users go from one slot to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Hopping {
    /// To uniformly random channels, as in the paper.
    #[default]
    Random,
    /// Along one shuffled sequence of all channels, each user at its own offset, as in TSCH.
    Sequence,
    /// Along the band, one channel up at a time.
    Ascending,
    /// Nowhere: they stay put.
    Fixed,
}

/// How the users of a scenario behave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Traffic {
    /// Where they go.
    pub hopping: Hopping,
    /// The probability that in a slot they do not hop.
    pub linger: f64,
    /// The probability that in a slot a user sends nothing.
    pub silence: f64,
    /// Whether their channels are left out of the trace. The jammer still hears them.
    pub hidden: bool,
}

impl Traffic {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check("linger", &self.linger, 0.0..=1.0)?;
        Error::check("silence", &self.silence, 0.0..=1.0)
    }
}

/// The users that a [`Traffic`] describes. They take no notice of the jammer.
#[derive(Debug, Clone)]
pub struct Network {
    traffic: Traffic,
    users: usize,
    tuned: ChannelSet,
    sequence: Vec<usize>,
    position: usize,
}

impl Network {
    pub(crate) fn new(traffic: Traffic, channels: usize, users: usize, rng: &mut Rng) -> Self {
        let mut sequence: Vec<_> = (0..channels).collect();
        sequence.shuffle(rng);
        let tuned = ChannelSet::of(channels, sequence[..users].iter().copied());
        if traffic.hopping == Hopping::Ascending {
            sequence.sort_unstable();
        }
        Self { traffic, users, tuned, sequence, position: 0 }
    }
}

impl Users for Network {
    fn reset(&mut self, rng: &mut Rng) {
        *self = Self::new(self.traffic, self.tuned.band(), self.users, rng);
    }

    fn choose(&mut self, rng: &mut Rng, active: &mut ChannelSet) {
        let Traffic { hopping, linger, silence, .. } = self.traffic;
        match hopping {
            Hopping::Fixed => {}
            _ if linger > 0.0 && rng.random_bool(linger) => {}
            Hopping::Random => self.tuned.draw(self.users, rng),
            Hopping::Sequence | Hopping::Ascending => {
                let len = self.sequence.len();
                self.position = (self.position + 1) % len;
                let places = (0..self.users).map(|user| self.position + user * len / self.users);
                self.tuned.clear();
                self.tuned.extend(places.map(|place| self.sequence[place % len]));
            }
        }
        active.extend(self.tuned.iter().filter(|_| silence == 0.0 || !rng.random_bool(silence)));
    }
}
