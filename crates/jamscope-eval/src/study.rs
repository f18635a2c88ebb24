//! The paper's experiment: a fresh model for each number of users, switching time and run.

use jamscope::Model;
use jamscope::sim::{Params, Scenario, Seed};

use crate::{Error, Interval, Judge, Score, monte_carlo};

/// The protocol of the paper's section IV, over a grid.
#[derive(Debug, Clone)]
pub struct Study {
    /// The values of N.
    pub users: Vec<usize>,
    /// The values of K.
    pub switch_every: Vec<usize>,
    /// The runs at each point; 100 in the paper.
    pub runs: usize,
    /// The length of each run's test trace, which is independent of what it trained on.
    pub test_slots: usize,
    /// The root of every draw.
    pub seed: Seed,
}

/// One point of a [`Study`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// N
    pub users: usize,
    /// K
    pub switch_every: usize,
    /// For each run, the scores of [`Study::JUDGES`] on one test trace.
    pub runs: Vec<[Score; 3]>,
}

impl Study {
    /// Who is scored, in the order of [`Outcome::runs`].
    pub const JUDGES: [&str; 3] = ["paper's recipe", "built-in model", "Bayes bound"];

    /// Trains and tests at every point, calling `finished` after each model.
    ///
    /// # Errors
    /// If a point is not a sound scenario, or `train` fails.
    pub fn run<E: std::error::Error + Send + Sync + 'static>(
        &self,
        train: impl Fn(&Scenario, Seed) -> Result<Model, E> + Sync,
        finished: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, Error> {
        let grid =
            self.users.iter().flat_map(|&users| self.switch_every.iter().map(move |&k| (users, k)));
        let scenarios = grid.clone().map(|(users, switch_every)| {
            Scenario::new(Params { users, switch_every, ..Params::default() })
        });
        let run = |scenario: &Scenario, seed: Seed| {
            let seed = seed
                .child(scenario.params().users as u64)
                .child(scenario.params().switch_every as u64);
            let model =
                train(scenario, seed.child(0)).map_err(|error| Error::Training(error.into()))?;
            let score = |judge: Judge| judge.score(scenario, seed.child(1), self.test_slots);
            Ok::<_, Error>([
                score(Judge::Model(&model))?,
                score(Judge::Model(Model::builtin()))?,
                score(Judge::Bound)?,
            ])
        };
        let results = monte_carlo(
            &scenarios.collect::<Result<Vec<_>, _>>()?,
            self.runs,
            self.seed,
            finished,
            run,
        )?;
        Ok(grid
            .zip(results)
            .map(|((users, switch_every), runs)| Outcome { users, switch_every, runs })
            .collect())
    }
}

impl Outcome {
    /// A metric of one of [`Study::JUDGES`], over the runs.
    pub fn over_runs(&self, judge: usize, metric: impl Fn(&Score) -> f64) -> Interval {
        Interval::of(self.runs.iter().map(|scores| metric(&scores[judge])))
    }
}
