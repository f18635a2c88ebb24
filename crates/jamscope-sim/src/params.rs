//! A scenario as plain data, the form that TOML files hold.

use serde::{Deserialize, Serialize};

use crate::policy::{
    Both, Bursts, Carrier, Chance, Combat, DelayedReactive, Duty, DutyCycle, Edge, FastReactive,
    Hold, Idle, Random, Sweep, Sweeping,
};
use crate::{Band, Policy, Sensing, Switching, Traffic};

/// A scenario before it is checked. The default is the paper's world, with two users and K = 45.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// L, the number of channels.
    pub channels: usize,
    /// N, the number of users.
    pub users: usize,
    /// K, the mean number of slots between the jammer's draws of a policy.
    pub switch_every: usize,
    /// How that number varies.
    pub switching: Switching,
    /// W, the channels that `sweeping` and `combat` jam unless they say otherwise.
    pub width: usize,
    /// M, how long `combat` holds its channels unless it says otherwise.
    pub hold: Hold,
    /// How the users behave.
    pub traffic: Traffic,
    /// How sensing errs.
    pub sensing: Sensing,
    /// What the jammer draws from, uniformly. Entries with one name are one class.
    pub policies: Vec<PolicyParams>,
    /// Ordinary traffic and a receiver, for simulating powers; see [`Receiver`](crate::Receiver).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub band: Option<Band>,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            channels: 12,
            users: 2,
            switch_every: 45,
            switching: Switching::Fixed,
            width: 3,
            hold: Hold::Slots(10),
            traffic: Traffic::default(),
            sensing: Sensing::default(),
            policies: Pattern::PAPER.map(PolicyParams::from).into(),
            band: None,
        }
    }
}

impl Params {
    /// Reads a scenario file's text. What it leaves out keeps its default.
    ///
    /// # Errors
    /// If the text is not TOML, or has an unknown key or a value of the wrong type.
    #[cfg(feature = "toml")]
    pub fn from_toml(text: &str) -> Result<Self, crate::Error> {
        toml::from_str(text).map_err(|error| crate::Error::Toml(Box::new(error)))
    }
}

/// A built-in policy. The fields are those of the policy. Each `None` takes the paper's value,
/// or the policy's default if the paper does not have it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "kebab-case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each policy documents its own parameters")]
#[non_exhaustive]
pub enum Pattern {
    /// See [`Sweep`].
    Sweeping {
        width: Option<usize>,
        step: Option<f64>,
        dwell: Option<usize>,
        gap: Option<usize>,
        edge: Option<Edge>,
    },
    /// See [`Random`].
    Random { width: Option<usize> },
    /// See [`FastReactive`].
    FastReactive { width: Option<usize> },
    /// See [`DelayedReactive`].
    DelayedReactive { width: Option<usize>, delay: Option<usize> },
    /// See [`Combat`].
    Combat { width: Option<usize>, hold: Option<Hold>, aimed: Option<bool> },
    /// See [`Idle`].
    Idle {},
    /// See [`Carrier`]. Its class is `combat`.
    Carrier { share: Option<f64>, waver: Option<f64> },
    /// See [`Bursts`]. Its class is `idle`.
    Bursts {
        rate: Option<f64>,
        clustering: Option<f64>,
        min_width: Option<usize>,
        max_width: Option<usize>,
    },
}

impl Pattern {
    /// The paper's five policies, in the order of their codes.
    pub const PAPER: [Self; 5] = [
        Self::Sweeping { width: None, step: None, dwell: None, gap: None, edge: None },
        Self::Random { width: None },
        Self::FastReactive { width: None },
        Self::DelayedReactive { width: None, delay: None },
        Self::Combat { width: None, hold: None, aimed: None },
    ];

    fn build(self, world: &Params) -> Box<dyn Policy> {
        let or_users = |width: Option<usize>| width.unwrap_or(world.users);
        match self {
            Self::Sweeping { width, step, dwell, gap, edge } => {
                let paper = Sweep::new(width.unwrap_or(world.width));
                Box::new(Sweeping::new(Sweep {
                    step: step.unwrap_or(paper.step),
                    dwell: dwell.unwrap_or(paper.dwell),
                    gap: gap.unwrap_or(paper.gap),
                    edge: edge.unwrap_or(paper.edge),
                    ..paper
                }))
            }
            Self::Random { width } => Box::new(Random { width: or_users(width) }),
            Self::FastReactive { width } => Box::new(FastReactive { width: or_users(width) }),
            Self::DelayedReactive { width, delay } => {
                Box::new(DelayedReactive { width: or_users(width), delay: delay.unwrap_or(1) })
            }
            Self::Combat { width, hold, aimed } => Box::new(
                Combat::new(width.unwrap_or(world.width), hold.unwrap_or(world.hold))
                    .aimed(aimed.unwrap_or(false)),
            ),
            Self::Idle {} => Box::new(Idle),
            Self::Carrier { share, waver } => {
                let share = share.unwrap_or(world.width as f64 / world.channels as f64);
                Box::new(Carrier::new(share, waver.unwrap_or(0.0)))
            }
            Self::Bursts { rate, clustering, min_width, max_width } => {
                let min_width = min_width.unwrap_or(1);
                let bursts = Bursts::new(rate.unwrap_or(Bursts::DEFAULT_RATE))
                    .with_clustering(clustering.unwrap_or(1.0))
                    .with_widths(min_width..=max_width.unwrap_or(min_width));
                Box::new(bursts)
            }
        }
    }
}

/// A built-in policy and the wrappers around it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PolicyParams {
    /// The policy.
    #[serde(flatten)]
    pub pattern: Pattern,
    /// See [`Chance`].
    pub probability: Option<f64>,
    /// See [`DutyCycle`].
    pub duty: Option<Duty>,
    /// A second policy that runs at the same time; see [`Both`].
    pub also: Option<Box<Self>>,
}

impl From<Pattern> for PolicyParams {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, probability: None, duty: None, also: None }
    }
}

impl PolicyParams {
    pub(crate) fn build(&self, world: &Params) -> Box<dyn Policy> {
        let mut policy = self.pattern.build(world);
        if let Some(probability) = self.probability {
            policy = Box::new(Chance { inner: policy, probability });
        }
        if let Some(duty) = self.duty {
            policy = Box::new(DutyCycle::new(policy, duty));
        }
        if let Some(also) = &self.also {
            policy = Box::new(Both::new(policy, also.build(world)));
        }
        policy
    }
}
