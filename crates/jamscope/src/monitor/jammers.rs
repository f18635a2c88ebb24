//! The jammers that are on, and the rules by which one jammer stays one event.

use std::ops::Range;

use jamscope_core::{ChannelSet, class};

use super::Event;
use super::history::History;
use super::namer::Namer;
use super::patterns::{Finding, Pattern};
use super::track::{LINGER, Track};
use crate::Verdict;

/// The most jammers that are followed at once. It bounds the work in a slot.
const MAX_TRACKS: usize = 8;
/// The slots between checks on whether a jammer's place has changed.
const REVIEW_EVERY: u64 = 32;
/// A jammer whose level differs by more than this, in dB, is another one.
const OTHER_LEVEL: f32 = 15.0;

#[derive(Debug, Clone)]
pub(super) struct Jammers {
    /// A namer that has seen nothing, to clone for each jammer.
    namer: Namer,
    entries: Vec<Entry>,
    last_id: u64,
    pub slot_seconds: Option<f64>,
    pub events: Vec<Event>,
}

/// A jammer, and what was last said about it.
#[derive(Debug, Clone)]
struct Entry {
    track: Track,
    policy: String,
    span: Range<usize>,
}

/// How a new track stands to one that is already known.
enum Relation {
    /// It is more of the same jammer.
    Continues,
    /// It explains the known one's cells better, from about their start.
    Corrects,
    /// It explains the known one's later cells, which were thus not the known one's.
    Succeeds,
}

impl Jammers {
    pub(super) fn new(namer: Namer) -> Self {
        Self { namer, entries: Vec::new(), last_id: 0, slot_seconds: None, events: Vec::new() }
    }

    pub(super) fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> + Clone {
        self.entries.iter().map(|entry| &entry.track.followed.pattern)
    }

    /// The jammer that is on and takes the most of the band.
    pub(super) fn largest(&self) -> Option<&Track> {
        let on =
            self.entries.iter().map(|entry| &entry.track).filter(|track| track.followed.is_on());
        on.max_by(|a, b| a.footprint.width().total_cmp(&b.footprint.width()))
    }

    /// Lets each jammer take its cells in the newest slot. Those that foretell theirs best go first.
    pub(super) fn follow(&mut self, history: &mut History) {
        for turn in 0..Pattern::TURNS {
            for Entry { track, .. } in &mut self.entries {
                if track.followed.pattern.turn() == turn {
                    let explains = track.followed.pattern.explains();
                    let own = track.follow(history);
                    history[0].claim(own, explains);
                }
            }
        }
    }

    /// Makes a finding a jammer, or part of one. `on_claim` hears of each slot's cells that were
    /// nobody's until now, with their age.
    pub(super) fn admit(
        &mut self,
        finding: Finding<Pattern>,
        history: &mut History,
        mut on_claim: impl FnMut(&History, usize, &ChannelSet),
    ) {
        let mut new = Track::new(finding, history, self.namer.clone());
        let mut known = self.entries.iter().enumerate();
        let related = known.find_map(|(index, entry)| Some((index, relation(&entry.track, &new)?)));
        if related.is_none() && self.entries.len() == MAX_TRACKS {
            return;
        }
        for (age, own) in new.past().enumerate() {
            let mut unclaimed = own.clone();
            unclaimed -= &history[age].claimed;
            on_claim(history, age, &unclaimed);
            history[age].claim(own, new.followed.pattern.explains());
        }
        match related {
            Some((index, Relation::Continues)) => {
                return self.entries[index].track.absorb(new, history);
            }
            Some((index, Relation::Corrects)) => {
                let known = &mut self.entries[index].track;
                new.id = known.id;
                *known = new;
                return;
            }
            Some((index, Relation::Succeeds)) => {
                let mut known = self.entries.remove(index).track;
                if let Some(before) = history.ago(new.past().count()) {
                    known.end.set(&before.stamp);
                }
                self.events
                    .push(Event::End { jammer: known.describe(self.slot_seconds), is_open: false });
            }
            None => {}
        }
        new.id = self.next_id();
        let jammer = new.describe(self.slot_seconds);
        self.entries.push(Entry { track: new, policy: jammer.policy.clone(), span: jammer.span() });
        self.events.push(Event::Begin(jammer));
    }

    /// Ends the jammers that are over, and revises what was said about the others.
    pub(super) fn review(&mut self, now: u64) {
        let Self { entries, events, slot_seconds, .. } = self;
        for Entry { track, .. } in entries.extract_if(.., |entry| entry.track.is_over(now)) {
            events.push(Event::End { jammer: track.describe(*slot_seconds), is_open: false });
        }
        for Entry { track, policy, span } in entries {
            if track.name().policy == policy && !now.is_multiple_of(REVIEW_EVERY) {
                continue;
            }
            let jammer = track.describe(*slot_seconds);
            let new = jammer.span();
            // An edge that flickers by a channel or a tenth is not worth a line.
            let moved = span.start.abs_diff(new.start).max(span.end.abs_diff(new.end));
            if jammer.policy != *policy || moved > (span.len() / 10).max(1) {
                policy.clone_from(&jammer.policy);
                *span = new;
                events.push(Event::Update(jammer));
            }
        }
    }

    /// Ends every jammer, since the input has ended.
    pub(super) fn finish(&mut self) {
        for Entry { track, .. } in self.entries.drain(..) {
            let is_open = track.followed.is_on();
            self.events.push(Event::End { jammer: track.describe(self.slot_seconds), is_open });
        }
    }
}

fn relation(known: &Track, new: &Track) -> Option<Relation> {
    let [old_pattern, new_pattern] = [known, new].map(|track| &track.followed.pattern);
    let apart = known.start.position.abs_diff(new.start.position);
    let is_better = !old_pattern.explains() && new_pattern.explains() && new.share_of(known) >= 0.8;
    if known.followed.is_on() && !is_better && old_pattern.is_extended_by(new_pattern, apart) {
        return Some(Relation::Continues);
    }
    let policies = [known, new].map(|track| track.name().policy);
    let has_no_order = |policy| [class::RANDOM, class::HOPPING].contains(&policy);
    let is_alike = policies[0] == policies[1]
        || policies.contains(&Verdict::UNKNOWN)
        || policies.into_iter().all(has_no_order);
    if known.share_of(new) >= 0.5 {
        return Some(
            match (apart <= LINGER || new.start.position < known.start.position, is_alike) {
                (true, _) => Relation::Corrects,
                (false, true) => Relation::Continues,
                (false, false) => Relation::Succeeds,
            },
        );
    }
    if matches!(new_pattern, Pattern::Line(_)) && known.adjoins(new) {
        return Some(Relation::Continues);
    }
    let levels = known.footprint.rise.get().zip(new.footprint.rise.get());
    let takes_over = !known.followed.is_certain()
        && new.start.position <= known.end.position + LINGER
        && levels.is_none_or(|(old, new)| (old - new).abs() <= OTHER_LEVEL);
    (takes_over && is_alike && old_pattern.may_continue_as(new_pattern))
        .then_some(Relation::Continues)
}
