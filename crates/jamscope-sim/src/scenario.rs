//! A checked description of the world.

use crate::policy::MAX_SLOTS;
use crate::{Error, MAX_CHANNELS, Params, Policy, Receiver, Seed, Switching};

/// A world whose parameters are known to be sound, so that simulating it cannot fail.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "Params")]
pub struct Scenario {
    params: Params,
    policies: Vec<Box<dyn Policy>>,
    classes: Vec<String>,
    /// Each policy's place in `classes`.
    class_of: Vec<usize>,
}

impl Scenario {
    /// Checks the parameters.
    ///
    /// # Errors
    /// If one is out of range, there are more users than channels, or there is no policy.
    pub fn new(params: Params) -> Result<Self, Error> {
        Self::with_policies(params, [])
    }

    /// As [`Self::new`], with policies of your own after those that `params` lists.
    ///
    /// # Errors
    /// As [`Self::new`], or whatever a policy's [`prepare`](Policy::prepare) says.
    pub fn with_policies(
        params: Params,
        custom: impl IntoIterator<Item = Box<dyn Policy>>,
    ) -> Result<Self, Error> {
        let Params { channels, users, .. } = params;
        Error::check("channels", &channels, 1..=MAX_CHANNELS)?;
        if users > channels {
            return Err(Error::TooManyUsers { users, channels });
        }
        Error::check("users", &users, 1..=channels)?;
        Error::check("switch_every", &params.switch_every, 1..=MAX_SLOTS)?;
        params.traffic.check()?;
        params.sensing.check()?;
        if let Some(band) = &params.band {
            // A band is sound if a receiver can be made for it, whatever the seed.
            Receiver::new(band, channels, Seed::new(0))?;
        }

        let listed = params.policies.iter().map(|policy| policy.build(&params));
        let mut policies: Vec<_> = listed.chain(custom).collect();
        let mut classes = Vec::new();
        let mut class_of = Vec::new();
        for policy in &mut policies {
            policy.prepare(channels)?;
            let known = classes.iter().position(|name| name == policy.name());
            class_of.push(known.unwrap_or(classes.len()));
            classes.extend(known.is_none().then(|| policy.name().to_owned()));
        }
        if policies.is_empty() {
            return Err(Error::NoPolicies);
        }
        Ok(Self { params, policies, classes, class_of })
    }

    /// The same world, with the time between switches varying in another way.
    #[must_use]
    pub fn with_switching(mut self, switching: Switching) -> Self {
        self.params.switching = switching;
        self
    }

    /// The parameters that it was made from.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// What the jammer draws from.
    pub fn policies(&self) -> &[Box<dyn Policy>] {
        &self.policies
    }

    /// The policies' distinct names, in order. A class is an index into them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The class of one of [`Self::policies`].
    pub fn class_of(&self, policy: usize) -> usize {
        self.class_of[policy]
    }
}

impl TryFrom<Params> for Scenario {
    type Error = Error;

    fn try_from(params: Params) -> Result<Self, Error> {
        Self::new(params)
    }
}
