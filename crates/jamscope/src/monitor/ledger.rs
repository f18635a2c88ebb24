//! One numbering for the jammers of a trace, whether episodes or patterns have found them.

use super::{Event, Jammer};
use crate::Stamp;

/// A jammer can be an episode at first, and be followed as a pattern once a second jammer joins it.
/// The ledger keeps it one event, with one id and its true start.
#[derive(Debug, Clone, Default)]
pub(super) struct Ledger {
    last_id: u64,
    entries: Vec<Entry>,
}

/// A jammer that is followed as a pattern.
#[derive(Debug, Clone)]
struct Entry {
    track_id: u64,
    id: u64,
    /// The start of the episode that it was before.
    start: Option<Stamp>,
}

/// An episode whose cells a new pattern has taken.
pub(super) struct Handover {
    /// Its id, if it has been announced.
    pub id: Option<u64>,
    pub start: Stamp,
}

impl Ledger {
    pub(super) fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Puts the patterns' events under the ledger's ids. The first that begins takes the handover.
    pub(super) fn enter(&mut self, events: &mut [Event], mut handover: Option<Handover>) {
        for event in events {
            match event {
                Event::Begin(jammer) => {
                    let handover = handover.take();
                    let announced = handover.as_ref().and_then(|handover| handover.id);
                    let id = announced.unwrap_or_else(|| self.next_id());
                    let start = handover.map(|handover| handover.start);
                    self.entries.push(Entry { track_id: jammer.id, id, start });
                    self.rewrite(jammer);
                    if announced.is_some() {
                        *event = Event::Update(jammer.clone());
                    }
                }
                Event::Update(jammer) => self.rewrite(jammer),
                Event::End { jammer, .. } => {
                    self.rewrite(jammer);
                    self.entries.retain(|entry| entry.id != jammer.id);
                }
                Event::Usual(_) | Event::Note(_) => {}
            }
        }
    }

    fn rewrite(&self, jammer: &mut Jammer) {
        let Some(entry) = self.entries.iter().find(|entry| entry.track_id == jammer.id) else {
            return;
        };
        jammer.id = entry.id;
        if let Some(start) = entry.start.as_ref().filter(|it| it.position < jammer.start.position) {
            jammer.start.set(start);
        }
    }
}
