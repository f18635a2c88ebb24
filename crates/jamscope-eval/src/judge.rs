//! Scoring a recogniser on a simulation or on a file.

use jamscope::data::{Reader, Trace};
use jamscope::sim::{Scenario, Seed, Simulator};
use jamscope::{Model, Recognizer, Verdict};

use crate::{Bayes, Error, Score};

/// Anything that can name the policy of a simulated slot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Judge<'a> {
    /// A trained model.
    Model(&'a Model),
    /// [`Bayes`], told only the rate of switching: the best rival that needs no training.
    Filter,
    /// [`Bayes`], told every instant of switching. Nothing that sees only the trace can beat it.
    Bound,
}

impl Judge<'_> {
    /// Scores a fresh trace. With one seed, all judges see the same trace.
    ///
    /// # Errors
    /// If the judge does not cover the scenario.
    pub fn score(self, scenario: &Scenario, seed: Seed, slots: usize) -> Result<Score, Error> {
        let classes = scenario.classes();
        let params = scenario.params();
        let mut simulator = Simulator::new(scenario, seed);
        let mut score = Score::new(classes);
        if let Self::Model(model) = self {
            model.check_input(params.channels, !params.traffic.hidden)?;
            let mut recognizer = Recognizer::new(model, params.channels)?;
            for _ in 0..slots {
                let step = simulator.step();
                score.add(&classes[step.class], &recognizer.observe(step.slot)?);
            }
        } else {
            let mut bayes = Bayes::new(scenario)?;
            let rate = 1.0 / params.switch_every as f64;
            for _ in 0..slots {
                let step = simulator.step();
                let switch =
                    if matches!(self, Self::Bound) { f64::from(step.switched) } else { rate };
                score.add(
                    &classes[step.class],
                    &Verdict::new(classes, bayes.observe(step.slot, switch)),
                );
            }
        }
        Ok(score)
    }
}

/// Scores a model on the labelled slots of a file.
///
/// # Errors
/// If it cannot be read, does not suit the model, or has no label.
pub fn score_file(model: &Model, reader: &mut Reader) -> Result<Score, Error> {
    let mut score = Score::new(model.classes());
    Recognizer::read(model, reader, |row, verdict| {
        if !row.policy.is_empty() {
            score.add(&row.policy, verdict);
        }
        Ok::<_, Error>(())
    })?;
    if score.confusion.total() == 0 { Err(Error::Unlabelled) } else { Ok(score) }
}

/// Scores a model on the labelled slots of a trace.
///
/// # Errors
/// If it does not suit the model, or has no label.
pub fn score_trace(model: &Model, trace: &Trace) -> Result<Score, Error> {
    let channels = trace.slots.first().ok_or(Error::Unlabelled)?.channels();
    let mut recognizer = Recognizer::new(model, channels)?;
    let mut score = Score::new(model.classes());
    for (verdict, label) in recognizer.observe_all(&trace.slots)?.zip(&trace.labels) {
        label.inspect(|&class| score.add(&trace.classes[usize::from(class)], &verdict));
    }
    if score.confusion.total() == 0 { Err(Error::Unlabelled) } else { Ok(score) }
}
