//! Recordings to give to a monitor, and the jammers to put in them.

use std::ops::Range;

use jamscope::data::{Header, Row};
use jamscope::monitor::Settings;
use jamscope::sim::band::Preset;
use jamscope::sim::{Band, Receiver};
use jamscope::{ChannelPlan, ChannelSet, Content, Model, Monitor, Seed, Slot};

use crate::report::Report;

pub(crate) const CHANNELS: usize = 64;
/// The length of most recordings, and the slots in which their jammer is on.
pub(crate) const SLOTS: u64 = 800;
pub(crate) const ON: Range<u64> = 300..600;
/// Channels that the 868 MHz preset leaves free.
pub(crate) const SPOT: Range<usize> = 26..30;
pub(crate) const HOP_LIST: [usize; 7] = [10, 44, 23, 60, 31, 13, 36];

pub(crate) struct Recording {
    pub header: Header,
    pub rows: Vec<Row>,
}

impl Recording {
    /// What a receiver reads on a band, when `jam` gives the jammed channels of each slot.
    pub(crate) fn of_band(
        band: &Band,
        seed: u64,
        slots: u64,
        mut jam: impl FnMut(u64) -> ChannelSet,
    ) -> Self {
        let mut receiver = Receiver::new(band, CHANNELS, Seed::new(seed)).unwrap();
        let header = Header::new(receiver.plan().clone(), Content::Powers);
        let row = |index| {
            let mut row = Row::new(CHANNELS);
            row.index = index;
            row.power = receiver.measure(&jam(index), &nothing(index)).to_vec();
            row
        };
        Self { header, rows: (0..slots).map(row).collect() }
    }

    /// The 868 MHz preset, with a jammer that is on during [`ON`].
    pub(crate) fn busy(seed: u64, jam: impl FnMut(u64) -> ChannelSet) -> Self {
        Self::of_band(&busy_band(), seed, SLOTS, during(ON, jam))
    }

    /// A trace, with the users' channels if any slot has some.
    pub(crate) fn of_slots(slots: impl IntoIterator<Item = Slot>) -> Self {
        let row = |(slot, index): (Slot, u64)| {
            let mut row = Row::new(slot.channels());
            row.slot = slot;
            row.index = index;
            row
        };
        let rows: Vec<_> = slots.into_iter().zip(0..).map(row).collect();
        let has_users = rows.iter().any(|row| !row.slot.users.is_empty());
        let content = if has_users { Content::UserAndJammerBits } else { Content::JammerBits };
        let plan = ChannelPlan::numbered(rows[0].slot.channels()).unwrap();
        Self { header: Header::new(plan, content), rows }
    }

    /// Changes every reading in some slots.
    pub(crate) fn map_powers(&mut self, slots: Range<u64>, change: impl Fn(usize, f32) -> f32) {
        for row in self.rows.iter_mut().filter(|row| slots.contains(&row.index)) {
            for (channel, db) in row.power.iter_mut().enumerate() {
                *db = change(channel, *db);
            }
        }
    }

    pub(crate) fn watch(&self) -> Report {
        self.watch_with(|_| {})
    }

    pub(crate) fn watch_with(&self, choose: impl FnOnce(&mut Settings)) -> Report {
        let mut settings = Settings::default();
        choose(&mut settings);
        let mut monitor = Monitor::new(Model::builtin(), &self.header, settings).unwrap();
        let mut report = Report::default();
        for row in &self.rows {
            monitor.push(row, |step| report.take(step)).unwrap();
        }
        report.finish(&mut monitor);
        assert_eq!(report.policies.len(), self.rows.len(), "each slot has one verdict");
        report
    }
}

pub(crate) fn busy_band() -> Band {
    Preset::Srd868.band(CHANNELS)
}

pub(crate) fn nothing(_: u64) -> ChannelSet {
    ChannelSet::empty(CHANNELS)
}

pub(crate) fn spot(_: u64) -> ChannelSet {
    ChannelSet::of(CHANNELS, SPOT)
}

/// Four channels that move up by three in each slot.
pub(crate) fn sweep(slot: u64) -> ChannelSet {
    ChannelSet::of(CHANNELS, (0..4).map(|offset| (3 * slot as usize + offset) % CHANNELS))
}

pub(crate) fn hop_list(slot: u64) -> ChannelSet {
    let first = HOP_LIST[slot as usize % HOP_LIST.len()];
    ChannelSet::of(CHANNELS, first..first + 2)
}

/// A number of channels, drawn afresh in each slot.
pub(crate) fn random(count: usize, seed: u64) -> impl FnMut(u64) -> ChannelSet {
    let mut rng = Seed::new(seed).rng();
    move |slot| {
        let mut drawn = nothing(slot);
        drawn.draw(count, &mut rng);
        drawn
    }
}

pub(crate) fn during(
    slots: Range<u64>,
    mut jam: impl FnMut(u64) -> ChannelSet,
) -> impl FnMut(u64) -> ChannelSet {
    move |slot| if slots.contains(&slot) { jam(slot) } else { nothing(slot) }
}

pub(crate) fn both(
    mut first: impl FnMut(u64) -> ChannelSet,
    mut second: impl FnMut(u64) -> ChannelSet,
) -> impl FnMut(u64) -> ChannelSet {
    move |slot| {
        let mut jammed = first(slot);
        jammed |= &second(slot);
        jammed
    }
}
