//! What a command does with all that the monitor finds.

use anyhow::Result;
use jamscope::data::Reader;
use jamscope::monitor::{Event, Step};
use jamscope_eval::Findings;

/// One output format. It is given each slot, then that slot's events, and at last the whole.
pub(crate) trait Printer {
    fn slot(&mut self, _step: &Step) -> Result<()> {
        Ok(())
    }

    fn event(&mut self, _event: &Event) -> Result<()> {
        Ok(())
    }

    /// Whether the format has a place for notes. If not, they go to standard error.
    fn prints_notes(&self) -> bool {
        false
    }

    fn finish(&mut self, findings: &Findings, reader: &Reader) -> Result<()>;
}
