//! Monte-Carlo experiments, metrics, the Bayes bound and figures for jamscope.
//!
//! ```
//! use jamscope::sim::{Params, Scenario, Seed};
//! use jamscope_eval::{Interval, Judge, monte_carlo};
//!
//! let scenario = Scenario::new(Params { switch_every: 5, ..Params::default() })?;
//! let run = |scenario: &Scenario, seed| Judge::Bound.score(scenario, seed, 2000);
//! let scores = monte_carlo(&[scenario], 4, Seed::new(7), || {}, run)?;
//!
//! let accuracy = Interval::of(scores[0].iter().map(|score| score.confusion.accuracy()));
//! assert!(accuracy.mean > 0.99);
//! # Ok::<(), jamscope_eval::Error>(())
//! ```
//!
//! Nothing here trains: an experiment that needs a fresh model takes the trainer as an argument.
//! The `figures` feature, which is on by default, adds charts, pictures and reports.

mod attack;
mod bayes;
mod confusion;
pub mod defence;
pub mod detection;
mod error;
#[cfg(feature = "figures")]
mod figures;
mod interval;
mod judge;
mod monte_carlo;
mod score;
mod study;

pub use attack::Attack;
pub use bayes::Bayes;
pub use confusion::Confusion;
pub use error::Error;
#[cfg(feature = "figures")]
pub use figures::{
    Chart, Findings, Line, Picture, Report, Setting, Stroke, Total, Waterfall, wording,
};
pub use interval::Interval;
pub use judge::{Judge, score_file, score_trace};
pub use monte_carlo::monte_carlo;
pub use score::Score;
pub use study::{Outcome, Study};
