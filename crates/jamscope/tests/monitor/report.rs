//! Everything that a monitor said about one recording.

use std::ops::Range;

use jamscope::monitor::{Event, Jammer, Occupant, Profile, Step};
use jamscope::{Error, Monitor, Note};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Report {
    /// The verdict on each slot.
    pub policies: Vec<String>,
    /// The last word on each jammer, in the order of their ends.
    pub jammers: Vec<Jammer>,
    /// The slot at which each jammer was announced, in the order of their ids.
    pub announced: Vec<u64>,
    /// The ids of those that were still on at the end.
    pub open: Vec<u64>,
    pub usual: Vec<Occupant>,
    pub notes: Vec<Note>,
    pub profile: Option<Profile>,
}

impl Report {
    #[expect(clippy::unnecessary_wraps, reason = "it is a monitor's callback")]
    pub(crate) fn take(&mut self, step: &Step) -> Result<(), Error> {
        step.events.iter().for_each(|event| self.add(event));
        self.policies.push(step.policy.to_owned());
        Ok(())
    }

    pub(crate) fn finish(&mut self, monitor: &mut Monitor) {
        let last = monitor.finish(None, |step| self.take(step)).unwrap();
        last.iter().for_each(|event| self.add(event));
        self.profile = monitor.profile();
        assert_eq!(self.jammers.len(), self.announced.len(), "each jammer that begins also ends");
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::Begin(jammer) => {
                self.announced.push(self.policies.len() as u64);
                assert_eq!(jammer.id, self.announced.len() as u64, "ids count from 1");
            }
            Event::Update(jammer) => assert!(self.is_on(jammer)),
            Event::End { jammer, is_open } => {
                assert!(self.is_on(jammer));
                self.jammers.push(jammer.clone());
                self.open.extend(is_open.then_some(jammer.id));
            }
            Event::Usual(occupant) => self.usual.push(occupant.clone()),
            Event::Note(note) => self.notes.push(note.clone()),
            other => panic!("{other:?} is a new kind of event"),
        }
    }

    fn is_on(&self, jammer: &Jammer) -> bool {
        jammer.id <= self.announced.len() as u64
            && self.jammers.iter().all(|ended| ended.id != jammer.id)
    }

    /// The jammers in the alphabetical order of their titles, which must be these.
    #[track_caller]
    pub(crate) fn expect<const N: usize>(&self, titles: [&str; N]) -> [&Jammer; N] {
        let mut jammers: Vec<_> = self.jammers.iter().collect();
        jammers.sort_by_key(|jammer| jammer.title());
        let found: Vec<_> = jammers.iter().map(|jammer| jammer.title()).collect();
        let lines: Vec<_> = self.jammers.iter().map(line).collect();
        assert_eq!(found, titles, "{lines:#?}");
        jammers.try_into().unwrap()
    }

    /// The share of some slots that have this verdict.
    pub(crate) fn share(&self, policy: &str, slots: Range<u64>) -> f32 {
        let policies = &self.policies[slots.start as usize..slots.end as usize];
        policies.iter().filter(|said| *said == policy).count() as f32 / policies.len() as f32
    }

    pub(crate) fn has_note(&self, kind: &str) -> bool {
        self.notes.iter().any(|note| note.kind() == kind)
    }
}

fn line(jammer: &Jammer) -> String {
    let Jammer { start, end, duty, .. } = jammer;
    let title = jammer.title();
    format!(
        "{title}, slots {}..={}, on {:?}, duty {duty:.2}",
        start.index,
        end.index,
        jammer.span()
    )
}

/// Checks that a jammer's first and last slots are within `slack` of the true ones.
#[track_caller]
pub(crate) fn assert_lasts(jammer: &Jammer, slots: Range<u64>, slack: u64) {
    let early_or_late =
        jammer.start.index.abs_diff(slots.start).max(jammer.end.index.abs_diff(slots.end - 1));
    assert!(early_or_late <= slack, "{}, but it was on in {slots:?}", line(jammer));
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, slack: f32) {
    assert!((found - expected).abs() <= slack, "{found} is not within {slack} of {expected}");
}
