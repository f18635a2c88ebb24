//! The jamscope GRU as a candle module, and its trainer.
//!
//! ```
//! use jamscope::sim::{Params, Scenario, Seed};
//! use jamscope_gru::{Recipe, Trainer};
//!
//! let scenario = Scenario::new(Params::default())?;
//! let recipe = Recipe { batches: 100, ..Recipe::paper() };
//! let model = Trainer::new(recipe, Seed::new(7))
//!     .on_progress(|progress| println!("loss {:.3}", progress.loss))
//!     .scenario(&scenario)?;
//! assert_eq!(model.classes(), scenario.classes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Trainer`] returns a [`jamscope::Model`], which runs without candle. To build on the network
//! itself, use [`Gru`].

mod allocator;
mod backend;
mod composed;
mod control;
mod error;
mod excerpts;
mod fit;
mod form;
mod fused;
#[cfg(any(feature = "cuda", test))]
mod gpu;
mod graph_learner;
mod gru;
mod learner;
mod loss;
mod recipe;
mod tensors;
mod trainer;
pub mod world;

pub use allocator::keep_freed_memory;
pub use backend::Backend;
pub use candle_core;
pub use control::ProgressControl;
pub use error::Error;
pub use fit::{Fit, Progress};
pub use form::Form;
pub use gru::Gru;
pub use recipe::Recipe;
pub use trainer::Trainer;
