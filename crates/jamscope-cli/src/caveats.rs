//! What a recording could not show, or may have shown wrongly.

use std::ops::RangeInclusive;

use jamscope::data::{Header, Levels, Row};
use jamscope::sim::policy::Idle;
use jamscope::{Episodes, Model, Verdict};

/// The bands that the built-in model was trained on.
const TRAINED_BANDS: RangeInclusive<usize> = 6..=256;

#[derive(Default)]
pub(crate) struct Caveats {
    is_builtin: bool,
    slots: u64,
    idle: u64,
    /// The first and the last slot in which the network transmitted, counted from 0.
    sending: Option<(u64, u64)>,
    /// Whether a channel was ever observed while in use.
    watched: bool,
    last_index: Option<u64>,
    /// Whether the index has risen by one, and whether by more.
    steps: (bool, bool),
}

impl Caveats {
    pub(crate) fn new(model: &Model) -> Self {
        Self { is_builtin: model.weights() == Model::builtin().weights(), ..Self::default() }
    }

    pub(crate) fn push(&mut self, row: &Row, verdict: &Verdict) {
        if !row.slot.users.is_empty() {
            self.sending.get_or_insert((self.slots, 0)).1 = self.slots;
            self.watched = self.watched || row.slot.users.overlap(&row.slot.observed) > 0;
        }
        let last = self.last_index.replace(row.index);
        let step = last.map_or(0, |last| row.index.saturating_sub(last));
        self.steps = (self.steps.0 || step == 1, self.steps.1 || step > 1);
        self.idle += u64::from(verdict.policy() == Idle::NAME);
        self.slots += 1;
    }

    pub(crate) fn that_apply(
        &self,
        header: &Header,
        levels: Option<Levels>,
    ) -> impl Iterator<Item = &'static str> {
        let (power, has_users) = (levels.is_some(), header.has_users);
        let unscheduled = self.sending.map_or(0, |(first, last)| self.slots - (last - first));
        let caveats = [
            (
                levels.is_some_and(|levels| levels.faint_carrier),
                "A wide, steady carrier below the threshold also counted as jamming. A receiver\n\
                 whose gain peaks mid-band looks the same; --threshold leaves it out.",
            ),
            (
                levels.is_some_and(|levels| levels.highest_floor > levels.floor + 6.0),
                "The floor was once over 6 dB higher. Slots that were judged by that floor may\n\
                 have been jammed across the band.",
            ),
            (
                self.slots < 2 * Episodes::SETTLED as u64,
                "The recording is too short to judge: a policy can take 20 slots to show.",
            ),
            (
                power && 10 * self.idle > 9 * self.slots,
                "Little or nothing stands out from the floor. A band that is jammed evenly and\n\
                 throughout looks the same; only --threshold can tell the two apart.",
            ),
            (
                power && !has_users,
                "Without --schedule, reactive policies could not be checked, and the network's\n\
                 own traffic counts as interference.",
            ),
            (!power && !has_users, "Without user columns, reactive policies could not be checked."),
            (
                power && unscheduled > 50.max(self.slots / 20),
                "The schedule covers only part of the recording. Outside it, any traffic of the\n\
                 network's own counts as interference.",
            ),
            (
                self.sending.is_some() && !self.watched,
                "The network's own channels were never observed, so a fast reactive jammer\n\
                 would not show, and a quiet band is unknown. A `delivered` column would tell.",
            ),
            (
                self.steps == (true, true),
                "The slots' numbers have gaps, which were closed up and may blur a pattern.\n\
                 Write a lost slot as a row with its number and no cells.",
            ),
            (
                self.is_builtin && !TRAINED_BANDS.contains(&header.labels.len()),
                "The built-in model was trained on 6 to 256 channels; treat it with care here.",
            ),
        ];
        caveats.into_iter().filter_map(|(applies, text)| applies.then_some(text))
    }
}
