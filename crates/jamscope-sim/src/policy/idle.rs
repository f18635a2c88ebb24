use super::Policy;
use crate::likelihood::Memoryless;
use crate::{Activity, ChannelSet, Likelihood, Rng};

/// Jams nothing. It is not among the paper's policies.
#[derive(Debug, Clone, Copy)]
pub struct Idle;

impl Idle {
    /// The class.
    pub const NAME: &str = jamscope_core::class::IDLE;
}

impl Policy for Idle {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn jam(&mut self, _: &Activity, _: &mut Rng, _: &mut ChannelSet) {}

    fn likelihood(&self, _: usize) -> Option<Box<dyn Likelihood>> {
        Some(Memoryless::boxed(|observation| observation.exactly(|_| false)))
    }
}
