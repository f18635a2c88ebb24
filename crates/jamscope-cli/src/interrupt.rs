//! Ctrl-C and SIGTERM, which ask a command to wind up.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

/// The one way in which a signal is a failure. After the first slot, it ends a run in good order.
pub(crate) const TOO_EARLY: &str = "a signal came before any slot could be read";

/// The status that shells give a program that Ctrl-C has killed.
const KILLED: i32 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on the first signal is only noted, and the second ends the program at once.
pub(crate) fn catch() -> Result<()> {
    let handler = || {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(KILLED);
        }
    };
    ctrlc::set_handler(handler).context("Ctrl-C cannot be caught")
}

pub(crate) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
