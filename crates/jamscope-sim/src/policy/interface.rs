//! What every policy implements.

use std::fmt::Debug;

use dyn_clone::DynClone;

use crate::{Activity, ChannelSet, Error, Likelihood, Rng};

/// A way to jam. Deriving `Clone` provides [`DynClone`].
pub trait Policy: DynClone + Debug + Send + Sync {
    /// The class that a recogniser should call it. Variants of one behaviour share a name.
    fn name(&self) -> &str;

    /// Adds the channels that it jams in this slot to `jammed`, which starts empty.
    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet);

    /// Starts afresh, each time that the jammer draws this policy.
    fn start(&mut self, _channels: usize, _rng: &mut Rng) {}

    /// Checks the parameters, and readies the policy for a band, before any other call.
    ///
    /// # Errors
    /// If a parameter is out of range, or does not fit the band.
    fn prepare(&mut self, _channels: usize) -> Result<(), Error> {
        Ok(())
    }

    /// The policy's likelihood, if it has one, for the Bayes recognisers.
    fn likelihood(&self, _channels: usize) -> Option<Box<dyn Likelihood>> {
        None
    }
}

dyn_clone::clone_trait_object!(Policy);

/// The longest dwell, pause or hold, short of for ever.
pub(crate) const MAX_SLOTS: usize = u32::MAX as usize;
