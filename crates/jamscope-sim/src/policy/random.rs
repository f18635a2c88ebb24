use super::Policy;
use crate::likelihood::Memoryless;
use crate::{Activity, ChannelSet, Error, Likelihood, Rng};

/// The paper's RJ: jams distinct channels, drawn anew in each slot.
#[derive(Debug, Clone, Copy)]
pub struct Random {
    /// How many channels it jams.
    pub width: usize,
}

impl Random {
    /// The class.
    pub const NAME: &str = jamscope_core::class::RANDOM;
}

impl Policy for Random {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        jammed.draw(self.width, rng);
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        Error::check("width", &self.width, 1..=channels)
    }

    fn likelihood(&self, _: usize) -> Option<Box<dyn Likelihood>> {
        let width = self.width;
        Some(Memoryless::boxed(move |observation| observation.some_of(width, |_| true)))
    }
}
