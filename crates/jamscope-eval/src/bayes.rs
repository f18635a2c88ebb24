//! The exact posterior over policies, from their own likelihoods.

use jamscope::sim::{Likelihood, Observation, Scenario, Sensing, Slot};

use crate::Error;

/// The best causal recogniser of a scenario whose parameters it is told.
#[derive(Debug)]
pub struct Bayes {
    policies: Vec<Hypothesis>,
    observation: Observation,
    /// The policies' total mass; zero at the start, and after a slot that none can explain.
    total: f64,
    masses: Vec<f64>,
    posterior: Vec<f32>,
}

/// One of the scenario's policies.
#[derive(Debug)]
struct Hypothesis {
    likelihood: Box<dyn Likelihood>,
    class: usize,
}

impl Bayes {
    /// Starts on a trace of a scenario.
    ///
    /// # Errors
    /// If a policy has no likelihood, the users are hidden, or sensing errs in other ways than by
    /// false alarms, misses and unobserved cells.
    pub fn new(scenario: &Scenario) -> Result<Self, Error> {
        let params = scenario.params();
        let Sensing { false_alarm, miss, leakage, packet_loss, .. } = params.sensing;
        if leakage > 0.0 || packet_loss > 0.0 || params.traffic.hidden {
            return Err(Error::BeyondBayes("leakage, packet loss or hidden users".into()));
        }
        let policies = scenario.policies().iter().enumerate().map(|(index, policy)| {
            let beyond = || {
                Error::BeyondBayes(format!(
                    "this variant of {}, which has no likelihood",
                    policy.name()
                ))
            };
            let likelihood = policy.likelihood(params.channels).ok_or_else(beyond)?;
            Ok(Hypothesis { likelihood, class: scenario.class_of(index) })
        });
        Ok(Self {
            policies: policies.collect::<Result<_, Error>>()?,
            observation: Observation::new(params.channels, false_alarm, miss),
            total: 0.0,
            masses: vec![0.0; scenario.classes().len()],
            posterior: vec![0.0; scenario.classes().len()],
        })
    }

    /// Takes a slot in which the jammer drew a policy with probability `switch`, and returns each
    /// class's posterior. The truth, 0 or 1, gives the bound; 1/K gives the filter.
    pub fn observe(&mut self, slot: &Slot, switch: f64) -> &[f32] {
        self.observation.push(slot);
        // A total so near the smallest float cannot be divided by, and is taken as a fresh start.
        let restarts = self.total <= 1e-300;
        let carried = if restarts { 0.0 } else { (1.0 - switch) / self.total };
        let fresh = if restarts { 1.0 } else { switch } / self.policies.len() as f64;
        self.masses.fill(0.0);
        for Hypothesis { likelihood, class } in &mut self.policies {
            self.masses[*class] += likelihood.observe(carried, fresh, &self.observation);
        }
        self.total = self.masses.iter().sum();
        let even = 1.0 / self.masses.len() as f64;
        for (posterior, mass) in self.posterior.iter_mut().zip(&self.masses) {
            *posterior = if self.total > 0.0 { mass / self.total } else { even } as f32;
        }
        &self.posterior
    }
}
