//! Notes on standard error.

use std::io::{Write, stderr};

use jamscope::data::Reader;
use jamscope::{ChannelPlan, Note};
use jamscope_eval::wording::{self, harmless};

use crate::output::COLUMNS;

pub(crate) fn print(note: &Note, plan: &ChannelPlan) {
    let text = harmless(&format!("note: {}{}", wording::note(note, plan), remedy(note)));
    let layout = textwrap::Options::new(COLUMNS).subsequent_indent("      ");
    // A note that cannot be shown is no reason to stop watching.
    writeln!(stderr(), "{}", textwrap::fill(&text, layout)).ok();
}

/// The note on the lines that a reader has passed over, if there were any.
pub(crate) fn skipped_lines(reader: &Reader) -> Option<Note> {
    let lines = reader.source().skipped_lines();
    (lines > 0).then_some(Note::SkippedLines { lines })
}

/// The flag that answers a note, as a sentence to follow it.
fn remedy(note: &Note) -> &'static str {
    match note {
        Note::FaintCarrier => " Give --threshold to leave it out.",
        Note::NothingStandsOut => " Only --threshold can tell the two apart.",
        Note::NoSchedule => " Give one with --schedule.",
        _ => "",
    }
}
