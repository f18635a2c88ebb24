//! The one driver behind every experiment.

use jamscope::sim::Seed;
use rayon::prelude::*;

/// Runs `experiment` `runs` times in each setting, on rayon's threads, and returns each setting's
/// results in order. It calls `finished` after every run.
///
/// Run i gets `seed.child(i)` in every setting, so the results depend neither on the number of
/// threads nor on which other settings are run.
///
/// # Errors
/// One of the errors that `experiment` returns.
pub fn monte_carlo<S: Sync, T: Send, E: Send>(
    settings: &[S],
    runs: usize,
    seed: Seed,
    finished: impl Fn() + Sync,
    experiment: impl Fn(&S, Seed) -> Result<T, E> + Sync,
) -> Result<Vec<Vec<T>>, E> {
    let jobs = (0..settings.len() * runs).into_par_iter().with_max_len(1);
    let run = |job: usize| {
        experiment(&settings[job / runs], seed.child((job % runs) as u64)).inspect(|_| finished())
    };
    let mut results = jobs.map(run).collect::<Result<Vec<T>, E>>()?.into_iter();
    Ok(settings.iter().map(|_| results.by_ref().take(runs).collect()).collect())
}
