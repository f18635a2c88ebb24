//! Advice for a network that makes its own choices.

use std::fmt;

use jamscope_core::{ChannelSet, Seed, Slot, class};

use super::{ChannelMap, Defender, Request};
use crate::monitor::Step;
use crate::{Error, Model, Verdict};

/// The risk from which a channel is one to avoid. A sweep that dwells for up to four slots puts at
/// least this much on the place where it goes next.
const RISKY: f32 = 0.25;
/// A map helps if it is jammed less than this many times as much as the whole band.
const HELPFUL: f32 = 0.9;

/// What to do in the next slot.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The last verdict's policy, or `unknown`.
    pub policy: String,
    /// The channels to use, one for each user.
    pub channels: ChannelSet,
    /// The other channels that are likely to be jammed.
    pub avoid: ChannelSet,
    /// The channels on which to send decoys.
    pub decoys: ChannelSet,
    /// A steady list of channels, for a stack that does its own hopping.
    pub map: ChannelSet,
    /// Whether too few channels are clear, so that one of `channels` is likely to be jammed.
    pub is_cornered: bool,
    /// Why, in words for a person.
    pub reason: String,
}

/// What the channel map achieves. It prints as a sentence.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum MapEffect {
    /// The map's channels have been jammed clearly less than the rest.
    Helps {
        /// The recent share of jammed cells within the map.
        within: f32,
        /// That share over all the allowed channels.
        overall: f32,
    },
    /// There is no jammer.
    NotNeeded,
    /// It does not help, and is already as small as it may be.
    AtMinimum,
    /// It does not help, since no channel has stayed worse than the rest.
    NoChannelWorse,
}

impl fmt::Display for MapEffect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Helps { within, overall } => write!(
                f,
                "Lately {:.0}% of the map was jammed, against {:.0}% of all allowed channels.",
                100.0 * within,
                100.0 * overall
            ),
            Self::NotNeeded => f.write_str("No channel needs to be left out."),
            Self::AtMinimum => f.write_str("A map cannot help here: it may not be made any smaller."),
            Self::NoChannelWorse => f.write_str(
                "A map cannot help here: no allowed channel has stayed clearly worse than the rest.",
            ),
        }
    }
}

/// Follows a band with a [`Defender`] and a [`ChannelMap`], and gives [`Advice`] after any slot.
/// [The crate's front page](crate) has an example.
#[derive(Debug, Clone)]
pub struct Advisor {
    defender: Defender,
    map: ChannelMap,
    /// Whether the last verdict was a monitor's; and if so its policy, and the model's class for it.
    is_following: bool,
    policy: String,
    class: Option<usize>,
    /// The last slot, with everything that takes a channel marked as jammed.
    taken: Slot,
}

impl Advisor {
    /// Starts on a band. The seed breaks ties; keep it from the jammer.
    ///
    /// # Errors
    /// As [`Defender::new`].
    pub fn new(model: &Model, request: Request, seed: Seed) -> Result<Self, Error> {
        Self::with_defender(Defender::new(model, request, seed)?, 0)
    }

    /// Advises by a defender of your own. The map will hold at least `min_channels`, and never fewer
    /// than there are users.
    ///
    /// # Errors
    /// If fewer channels than that are allowed.
    pub fn with_defender(mut defender: Defender, min_channels: usize) -> Result<Self, Error> {
        let request = defender.planner().request();
        let map = ChannelMap::new(request.allowed.clone(), min_channels.max(request.users))?;
        let taken = Slot::quiet(request.allowed.band());
        defender.choose();
        Ok(Self {
            defender,
            map,
            is_following: false,
            policy: Verdict::UNKNOWN.to_owned(),
            class: None,
            taken,
        })
    }

    /// Forgets every slot so far, as if it were new.
    pub fn reset(&mut self) {
        self.defender.reset();
        self.defender.choose();
        self.map.reset();
        self.is_following = false;
        Verdict::UNKNOWN.clone_into(&mut self.policy);
        self.class = None;
    }

    /// Takes note of the slot just gone, without allocating.
    ///
    /// # Errors
    /// As [`Defender::observe`].
    #[expect(
        clippy::missing_panics_doc,
        reason = "there is a verdict once a slot has been observed"
    )]
    pub fn observe(&mut self, slot: &Slot) -> Result<Verdict<'_>, Error> {
        self.defender.observe(slot)?;
        self.is_following = false;
        self.map.observe(slot);
        self.defender.choose();
        Ok(self.defender.verdict().expect("a slot has just been observed"))
    }

    /// Takes note of a slot that a [`Monitor`](crate::Monitor) with the same model has judged, in
    /// place of [`Self::observe`]. Steady signals, traffic and channels that were never measured are
    /// then avoided too.
    ///
    /// # Panics
    /// If the monitor has another band or another model.
    pub fn follow(&mut self, step: &Step) {
        let planner = self.defender.planner_mut();
        planner.observe(step.jamming, step.to_plan_by);
        self.taken.clone_from(step.jamming);
        if let Some(background) = step.background {
            planner.raise_risk(background.occupancy());
            let taken = background.occupancy().enumerate().filter(|&(_, share)| share > 0.5);
            taken.for_each(|(channel, _)| self.taken.set_sensed(channel, Some(true)));
        }
        planner.choose();
        self.map.observe(&self.taken);
        step.policy.clone_into(&mut self.policy);
        self.class = step.verdict.class;
        self.is_following = true;
    }

    fn policy(&self) -> &str {
        let own = self.defender.verdict().filter(|_| !self.is_following);
        own.map_or(&self.policy, |verdict| verdict.policy())
    }

    fn reason(&self, avoids_some: bool) -> String {
        match self.policy() {
            _ if !self.is_following => self.defender.reason(),
            class::IDLE | class::STANDING if avoids_some => {
                "there is no jammer; keep off the channels that are taken".into()
            }
            class::HOPPING => "it follows a list, which this advice does not yet foretell".into(),
            _ => self.defender.planner().reason(self.class),
        }
    }

    /// The advice for the next slot. Asking for it does not change any later advice.
    pub fn advice(&self) -> Advice {
        let choice = self.defender.planner().choice();
        let risky = self.defender.risk().iter().enumerate().filter(|(_, risk)| **risk >= RISKY);
        let mut avoid = ChannelSet::of(choice.channels.band(), risky.map(|(channel, _)| channel));
        let is_cornered = avoid.overlap(&choice.channels) > 0;
        avoid -= &choice.channels;
        let mut reason = self.reason(!avoid.is_empty());
        if is_cornered {
            reason += "; too few allowed channels are clear, so a risky one must be used";
        }
        Advice {
            policy: self.policy().to_owned(),
            channels: choice.channels.clone(),
            avoid,
            decoys: choice.decoys.clone(),
            map: self.map.channels().clone(),
            is_cornered,
            reason,
        }
    }

    /// What the channel map achieves.
    pub fn map_effect(&self) -> MapEffect {
        let within = self.map.jammed_share(self.map.channels());
        let overall = self.map.jammed_share(&self.defender.planner().request().allowed);
        if within < HELPFUL * overall {
            MapEffect::Helps { within, overall }
        } else if self.policy() == class::IDLE {
            MapEffect::NotNeeded
        } else if self.map.channels().len() == self.map.minimum() {
            MapEffect::AtMinimum
        } else {
            MapEffect::NoChannelWorse
        }
    }
}
