//! Matching the network's schedule to a recording.

use jamscope_core::{OutOfRange, Row, Schedule, Transmission};

use crate::Mismatch;

/// The fewest hops from which a schedule is called late. It is a guess.
const MIN_HOPS: usize = 12;

/// Marks the network's transmissions in a recording's rows, and checks that the two line up.
#[derive(Debug, Clone, Default)]
pub(crate) struct OwnTraffic {
    recorded: Option<Span>,
    any_matched: bool,
}

/// The lowest and the highest slot of the recording so far.
#[derive(Debug, Clone, Copy)]
struct Span {
    first: u64,
    last: u64,
}

impl OwnTraffic {
    /// Marks the transmissions that the schedule has for a row.
    pub(crate) fn follow(&mut self, schedule: &Schedule, row: &mut Row) {
        let span = self.recorded.get_or_insert(Span { first: row.index, last: row.index });
        span.first = span.first.min(row.index);
        span.last = span.last.max(row.index);
        let sent = schedule.in_slot(row.index);
        self.any_matched |= !sent.is_empty();
        mark(sent, row);
    }

    /// Checks, at the recording's end, that no transmission lies outside it. One may fall in a gap.
    pub(crate) fn check_covered(&self, schedule: &Schedule) -> Result<(), Mismatch> {
        let Some(Span { first, last }) = self.recorded else { return Ok(()) };
        let transmissions = schedule.transmissions();
        let outside = transmissions.iter().find(|sent| !(first..=last).contains(&sent.slot));
        let unmatched = transmissions.first().filter(|_| !self.any_matched);
        outside.or(unmatched).map_or(Ok(()), |sent| {
            Err(Mismatch::Outside { slot: sent.slot, line: sent.line, first, last })
        })
    }
}

/// Adds users to a row. On their channels, what is sensed is whether the packet was lost.
pub(crate) fn mark(sent: &[Transmission], row: &mut Row) {
    for sent in sent {
        row.slot.users.insert(sent.channel);
        row.slot.set_sensed(sent.channel, sent.delivered.map(|delivered| !delivered));
    }
}

pub(crate) fn check_channels(sent: &[Transmission], channels: usize) -> Result<(), OutOfRange> {
    let check = |sent: &Transmission| {
        OutOfRange::check("a scheduled channel", &sent.channel, 0..=channels - 1)
    };
    sent.iter().try_for_each(check)
}

/// Checks that the network's signal does not appear a slot before it is due. A signal that appears
/// a slot after it is due passes, since a delayed reaction looks the same.
pub(crate) fn check_not_late(rows: &[Row], threshold: f32) -> Result<(), Mismatch> {
    let mut hops = 0;
    let mut early = 0;
    let mut on_time = 0;
    for [before, row] in rows.array_windows() {
        for channel in row.slot.users.iter().filter(|&c| !before.slot.users.contains(c)) {
            hops += 1;
            early += usize::from(before.power[channel] > threshold);
            on_time += usize::from(row.power[channel] > threshold);
        }
    }
    let is_late = hops >= MIN_HOPS && 10 * early >= 9 * hops && 2 * on_time < hops;
    if is_late { Err(Mismatch::Late) } else { Ok(()) }
}
