use super::Policy;
use crate::likelihood::Memoryless;
use crate::{Activity, ChannelSet, Error, Likelihood, Rng};

/// The paper's FRJ: jams the channels that are active in this very slot.
#[derive(Debug, Clone, Copy)]
pub struct FastReactive {
    /// The most channels that it jams. If more are active, it picks among them at random.
    pub width: usize,
}

impl FastReactive {
    /// The class.
    pub const NAME: &str = jamscope_core::class::FAST_REACTIVE;
}

impl Policy for FastReactive {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        jammed.clone_from(activity.ago(0));
        jammed.thin(self.width, rng);
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("width", &self.width, 1..=channels)
    }

    fn likelihood(&self, _: usize) -> Option<Box<dyn Likelihood>> {
        Some(reaction_likelihood(self.width, 0))
    }
}

/// The likelihood of jamming `width` of the channels that were active `delay` slots ago.
pub(super) fn reaction_likelihood(width: usize, delay: usize) -> Box<dyn Likelihood> {
    Memoryless::boxed(move |observation| {
        // Before the trace began, any channel may have been active.
        let active = observation.active(delay);
        observation.some_of(width, |channel| active.is_none_or(|active| active.contains(channel)))
    })
}
