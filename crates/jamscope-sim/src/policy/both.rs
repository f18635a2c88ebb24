use super::Policy;
use crate::{Activity, ChannelSet, Error, Rng};

/// Runs two policies at once, under the name of the first.
#[derive(Debug, Clone)]
pub struct Both {
    policies: [Box<dyn Policy>; 2],
    part: ChannelSet,
}

impl Both {
    /// Joins two policies.
    pub fn new(first: Box<dyn Policy>, second: Box<dyn Policy>) -> Self {
        Self { policies: [first, second], part: ChannelSet::empty(1) }
    }
}

impl Policy for Both {
    fn name(&self) -> &str {
        self.policies[0].name()
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        for policy in &mut self.policies {
            self.part.clear();
            policy.jam(activity, rng, &mut self.part);
            *jammed |= &self.part;
        }
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.policies.iter_mut().for_each(|policy| policy.start(channels, rng));
    }

    fn prepare(&mut self, channels: usize) -> Result<(), Error> {
        self.part = ChannelSet::empty(channels);
        self.policies.iter_mut().try_for_each(|policy| policy.prepare(channels))
    }
}
