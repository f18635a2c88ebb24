use super::Policy;
use super::fast_reactive::reaction_likelihood;
use crate::{Activity, ChannelSet, Error, Likelihood, Rng};

/// The paper's RJWD: jams the channels that were active earlier, even before it started.
#[derive(Debug, Clone, Copy)]
pub struct DelayedReactive {
    /// The most channels that it jams. If more were active, it picks among them at random.
    pub width: usize,
    /// How many slots it lags; 1 in the paper.
    pub delay: usize,
}

impl DelayedReactive {
    /// The class.
    pub const NAME: &str = jamscope_core::class::DELAYED_REACTIVE;
}

impl Policy for DelayedReactive {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        jammed.clone_from(activity.ago(self.delay));
        jammed.thin(self.width, rng);
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("width", &self.width, 1..=channels)?;
        Error::check("delay", &self.delay, 1..=Activity::MAX_DELAY)
    }

    fn likelihood(&self, _: usize) -> Option<Box<dyn Likelihood>> {
        Some(reaction_likelihood(self.width, self.delay))
    }
}
