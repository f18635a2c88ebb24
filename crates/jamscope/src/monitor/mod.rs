//! Tells jammers from an ordinary band, and reports each as an event.
//!
//! ```
//! use jamscope::monitor::{Event, Monitor, Settings};
//! use jamscope::{ChannelPlan, Error, Model};
//!
//! let mut monitor = Monitor::of_powers(Model::builtin(), ChannelPlan::new(11..=26)?, Settings::default())?;
//! let mut begun = Vec::new();
//! for slot in 0..200 {
//!     let mut db = [-90.0; 16];
//!     db[2] = -50.0; // a carrier that has always been there
//!     if slot >= 100 {
//!         db[9..12].fill(-65.0); // a jammer
//!     }
//!     monitor.push_powers(&db, |step| {
//!         for event in step.events {
//!             if let Event::Begin(jammer) = event {
//!                 begun.push((jammer.policy.clone(), jammer.start.index, jammer.span()));
//!             }
//!         }
//!         Ok::<_, Error>(())
//!     })?;
//! }
//! assert_eq!(begun, [("combat".to_owned(), 100, 9..12)]);
//! # Ok::<(), Error>(())
//! ```
//!
//! The monitor learns what is usual on each channel as it goes. It looks among the cells that depart
//! from that for patterns which ordinary traffic would not make, gives each pattern's cells to a
//! recogniser of their own, and so names each jammer's policy apart from any others.

mod against_usual;
mod event;
mod faults;
mod foresight;
mod history;
mod jammer;
mod jammers;
mod labelled;
mod ledger;
mod namer;
mod patterns;
mod profile;
mod settings;
mod stage;
mod step;
mod track;

pub use event::Event;
pub use jammer::Jammer;
pub use jamscope_sense::usual::Occupant;
pub use profile::Profile;
pub use settings::{Baseline, Settings};
pub use stage::Monitor;
pub use step::Step;
