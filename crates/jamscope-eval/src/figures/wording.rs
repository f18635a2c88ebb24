//! The words for places, times and levels that a summary, a picture and a report share.

use std::ops::Range;

use jamscope::monitor::Occupant;
use jamscope::{ChannelPlan, Note, class};

/// A user's text with each control character spelled out, so that it cannot steer a terminal.
///
/// ```
/// assert_eq!(jamscope_eval::wording::harmless("a\u{1b}[2J"), r"a\u{1b}[2J");
/// ```
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // These two ranges reverse the direction of the text that follows them.
        let is_reordering = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_reordering {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The outer edges of a run of channels in MHz, to the nearest Hz, if frequencies are known.
pub fn megahertz(plan: &ChannelPlan, channels: Range<usize>) -> Option<Range<f64>> {
    let spans = plan.frequencies()?.get(channels)?;
    Some(spans.first()?.start.round() / 1e6..spans.last()?.end.round() / 1e6)
}

/// Where a run of channels lies: between two frequencies, or from one label to another.
///
/// # Panics
/// If the run is empty, or reaches outside the band.
pub fn place(plan: &ChannelPlan, channels: Range<usize>) -> String {
    if let Some(Range { start, end }) = megahertz(plan, channels.clone()) {
        // A tenth of the run's width is as fine as a reader needs, but whole kHz are always kept.
        let scale = 10_f64.powf((1.0 - (end - start).log10()).ceil().max(3.0));
        let [low, high] = [start, end].map(|edge| (edge * scale).round() / scale);
        return format!("{low} to {high} MHz");
    }
    match &plan.labels()[channels] {
        [first, .., last] => format!("{first} to {last}"),
        only => only[0].clone(),
    }
}

/// "from A to B", with the date said once, unless the recording has no times.
pub fn times(start: &str, end: &str) -> Option<String> {
    let date = start.rfind([' ', 'T']).map_or("", |at| &start[..=at]);
    let same_day = end.strip_prefix(date).filter(|rest| rest.contains(':'));
    (!start.is_empty()).then(|| format!("from {start} to {}", same_day.unwrap_or(end)))
}

/// A level, or a difference between two, with its unit.
pub fn decibels(level: f32) -> String {
    format!("{level:.1} dB")
}

/// A share from 0 to 1, in whole percent.
pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A count with its noun, which takes an "s" unless there is one.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `standing` for a steady signal, and otherwise `traffic`.
pub fn occupant_kind(occupant: &Occupant) -> &'static str {
    if occupant.is_steady { class::STANDING } else { "traffic" }
}

/// A note's sentences, with any channels that it is about under their labels.
pub fn note(note: &Note, plan: &ChannelPlan) -> String {
    match note {
        Note::UnreadChannels { channels } => format!("{note} Unread: {}.", plan.list(channels)),
        _ => note.to_string(),
    }
}
