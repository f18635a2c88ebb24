//! Names a jammer's policy, slot by slot, from the channels that are used and jammed, and picks
//! channels that evade it.
//!
//! ```
//! use jamscope::sim::{Params, Scenario, Seed, Simulator};
//! use jamscope::{Model, Recognizer};
//!
//! let scenario = Scenario::new(Params::from_toml("policies = [{ name = 'sweeping' }]")?)?;
//! let mut simulator = Simulator::new(&scenario, Seed::new(7));
//! let mut recognizer = Recognizer::new(Model::builtin(), 12)?;
//! for _ in 0..20 {
//!     recognizer.observe(simulator.step().slot)?;
//! }
//! assert_eq!(recognizer.observe(simulator.step().slot)?.policy(), "sweeping");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | read a recording | [`data::Reader`] |
//! | get a verdict for each slot | [`Recognizer`] |
//! | turn verdicts into episodes with evidence | [`Episodes`] |
//! | choose channels | [`defence::Defender`], [`defence::ChannelMap`] |
//! | load, save or export a network | [`Model`] |
//!
//! Training is in `jamscope-gru`; nothing here needs it.

pub mod defence;
mod episodes;
mod error;
mod evidence;
mod model;
mod model_file;
mod onnx;
mod recognizer;
mod verdict;

pub use episodes::{Episode, Episodes, Stamp};
pub use error::Error;
pub use evidence::Evidence;
pub use jamscope_data as data;
pub use jamscope_kernel as kernel;
pub use jamscope_sim as sim;
pub use model::{Memory, Model};
pub use recognizer::Recognizer;
pub use verdict::Verdict;
