//! Monitoring a recording of power, in which a jammer is what departs from the usual.

use jamscope_core::{ChannelSet, Row, Slot, class};
use jamscope_sense::usual::Background;

use super::history::History;
use super::jammers::Jammers;
use super::patterns::Searches;
use super::step::Judgement;
use super::{Event, Occupant};
use crate::visibility::VisibilityHistory;
use crate::{Note, Verdict, policies};

/// The slot at which the steady signals are listed. Their floors have settled by then.
const LIST_STEADY_AT: u64 = 64;
/// A smaller shift of the whole band, in dB, is followed without a note.
const NOTABLE_SHIFT: f32 = 6.0;
/// The slots between checks for a steady signal.
const REVIEW_EVERY: u64 = 16;

#[derive(Debug, Clone)]
pub(super) struct AgainstUsual {
    pub background: Background,
    /// Whether its steady signals are known to belong, because a baseline had them.
    is_vouched_for: bool,
    history: History,
    searches: Searches,
    visibility: VisibilityHistory,
    has_standing: bool,
    listed: Vec<Occupant>,
    classes: Vec<String>,
    /// The probabilities for a slot without a jammer, and for one about which nothing is known.
    idle: Vec<f32>,
    even: Vec<f32>,
    jamming: Slot,
    scratch: ChannelSet,
}

impl AgainstUsual {
    pub(super) fn new(
        background: Background,
        is_vouched_for: bool,
        classes: &[String],
        false_alarms: f64,
    ) -> Self {
        let channels = background.floors().len();
        let is_idle = |class: &String| f32::from(!policies::profile(class).is_jammer);
        Self {
            background,
            is_vouched_for,
            history: History::default(),
            searches: Searches::new(channels, false_alarms, true),
            visibility: VisibilityHistory::new(channels),
            has_standing: false,
            listed: Vec::new(),
            classes: classes.to_vec(),
            idle: classes.iter().map(is_idle).collect(),
            even: vec![1.0 / classes.len() as f32; classes.len()],
            jamming: Slot::quiet(channels),
            scratch: ChannelSet::empty(channels),
        }
    }

    /// Takes the next row. Its events go to `jammers`.
    pub(super) fn push(&mut self, row: &Row, jammers: &mut Jammers) {
        let Self { background, history, searches, scratch, .. } = self;
        history.push(row, true, |cells| background.judge(row, cells));
        jammers.follow(history);
        history[0].find_seeds(scratch);
        for finding in searches.push(history, jammers.patterns()) {
            if finding.is_explained(history) {
                continue;
            }
            jammers.admit(finding, history, |history, age, cells| {
                // The newest slot has not been learned yet.
                let learned = cells.iter().filter(|_| age > 0);
                for (channel, cell) in learned.filter_map(|c| Some((c, history[age].hot(c)?))) {
                    background.forget(channel, cell);
                }
            });
        }

        let now = history.now();
        let position = now.stamp.position;
        let shift = background.learn(row, &now.cells, &now.claimed);
        if let Some(shift) = shift.filter(|shift| shift.db.abs() >= NOTABLE_SHIFT) {
            let at = history.ago(shift.slots_ago as usize).unwrap_or(now).stamp.clone();
            jammers.events.push(Event::Note(Note::BandShifted { db: shift.db, at }));
        }
        jammers.review(position);
        self.jamming.clone_from(&now.slot);
        self.jamming.jammed.clone_from(&now.claimed);
        if position.is_multiple_of(REVIEW_EVERY) || shift.is_some() {
            self.has_standing = !self.is_vouched_for && background.has_steady_signal();
        }
        if position == LIST_STEADY_AT {
            self.list_occupants(&mut jammers.events, |occupant| occupant.is_steady);
        }
    }

    /// Adds an event for each occupant that is `due`, unless it has had one.
    pub(super) fn list_occupants(
        &mut self,
        events: &mut Vec<Event>,
        due: impl Fn(&Occupant) -> bool,
    ) {
        for occupant in self.background.occupants().into_iter().filter(due) {
            let is_same = |listed: &Occupant| {
                listed.is_steady == occupant.is_steady
                    && listed.channels.start < occupant.channels.end
                    && occupant.channels.start < listed.channels.end
            };
            if !self.listed.iter().any(is_same) {
                self.listed.push(occupant.clone());
                events.push(Event::Usual(occupant));
            }
        }
    }

    /// What to say of the row that was last pushed. Call it once for each.
    pub(super) fn judge<'a>(&'a mut self, jammers: &'a Jammers) -> Judgement<'a> {
        let visibility = self.visibility.push(&self.history.now().slot);
        let plain = |policy, probabilities| {
            let verdict = Verdict::new(&self.classes, probabilities);
            (policy, if policy == Verdict::UNKNOWN { verdict.confidence() } else { 1.0 }, verdict)
        };
        let (policy, confidence, verdict) = match jammers.largest() {
            _ if !visibility.slot_observed => plain(Verdict::UNKNOWN, &self.even),
            Some(track) => (track.name().policy, track.name().confidence, track.namer().verdict()),
            None if !visibility.meets(policies::profile(class::IDLE).needs) => {
                plain(Verdict::UNKNOWN, &self.even)
            }
            None if self.has_standing => plain(class::STANDING, &self.idle),
            None => plain(class::IDLE, &self.idle),
        };
        Judgement {
            policy,
            confidence,
            verdict,
            jamming: &self.jamming,
            background: Some(&self.background),
            to_plan_by: verdict.probabilities,
        }
    }
}
