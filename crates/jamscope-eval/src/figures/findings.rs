//! All that a monitor has said about a recording, in bounded memory.

use jamscope::data::Header;
use jamscope::monitor::{Event, Jammer, Occupant, Step};
use jamscope::sense::usual::Background;
use jamscope::{Note, Verdict, class};

use super::wording::{self, counted};

/// More jammers than anybody reads through. Past this, the shortest are left out.
const MAX_JAMMERS: usize = 500;
/// The first few notes of a kind show what is wrong with a recording.
const MAX_NOTES_OF_A_KIND: usize = 20;

/// Collects a [`Monitor`](jamscope::Monitor)'s verdicts and events for a summary, a picture or a
/// report. Its memory is bounded, and it counts what it leaves out.
#[derive(Debug, Clone)]
pub struct Findings {
    header: Header,
    slots: u64,
    first_time: String,
    last_time: String,
    tallies: Vec<Tally>,
    jammers: Vec<EndedJammer>,
    jammer_count: u64,
    occupants: Vec<Occupant>,
    notes: Vec<Note>,
    notes_left_out: u64,
    floors: Vec<f32>,
}

#[derive(Debug, Clone)]
struct Tally {
    verdict: String,
    slots: u64,
}

/// The last word on a jammer.
#[derive(Debug, Clone)]
pub(super) struct EndedJammer {
    pub jammer: Jammer,
    /// Whether it was still on when the recording ended.
    pub is_open: bool,
}

impl EndedJammer {
    pub(super) fn slots(&self) -> u64 {
        self.jammer.end.position.saturating_sub(self.jammer.start.position) + 1
    }
}

/// How much of a recording had one verdict.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Total<'a> {
    /// A policy, `idle`, `standing` or `unknown`.
    pub verdict: &'a str,
    /// The slots that had it.
    pub slots: u64,
    /// Their share of all slots, from 0 to 1.
    pub share: f64,
}

impl Findings {
    /// Starts on a recording, for a model's classes.
    pub fn new(header: &Header, classes: &[String]) -> Self {
        let of_monitor = [class::HOPPING, class::STANDING, Verdict::UNKNOWN];
        let verdicts = classes.iter().map(String::as_str).chain(of_monitor);
        Self {
            header: header.clone(),
            slots: 0,
            first_time: String::new(),
            last_time: String::new(),
            tallies: verdicts.map(|name| Tally { verdict: name.to_owned(), slots: 0 }).collect(),
            jammers: Vec::new(),
            jammer_count: 0,
            occupants: Vec::new(),
            notes: Vec::new(),
            notes_left_out: 0,
            floors: Vec::new(),
        }
    }

    /// Counts the next slot. Its events go to [`Self::record`], as do those that end the recording.
    pub fn count(&mut self, step: &Step) {
        if !step.row.time.is_empty() {
            if self.first_time.is_empty() {
                self.first_time.clone_from(&step.row.time);
            }
            self.last_time.clone_from(&step.row.time);
        }
        self.slots += 1;
        match self.tallies.iter_mut().find(|tally| tally.verdict == step.policy) {
            Some(tally) => tally.slots += 1,
            None => self.tallies.push(Tally { verdict: step.policy.to_owned(), slots: 1 }),
        }
    }

    /// Takes the next event.
    pub fn record(&mut self, event: &Event) {
        match event {
            Event::End { jammer, is_open } => {
                self.keep_jammer(EndedJammer { jammer: jammer.clone(), is_open: *is_open });
            }
            // A monitor lists each part of the band at most twice, so these need no bound.
            Event::Usual(occupant) => {
                let is_lower = |other: &Occupant| other.channels.start <= occupant.channels.start;
                self.occupants.insert(self.occupants.partition_point(is_lower), occupant.clone());
            }
            Event::Note(note) => {
                let alike = self.notes.iter().filter(|kept| kept.kind() == note.kind()).count();
                if alike < MAX_NOTES_OF_A_KIND {
                    self.notes.push(note.clone());
                } else {
                    self.notes_left_out += 1;
                }
            }
            _ => {}
        }
    }

    fn keep_jammer(&mut self, ended: EndedJammer) {
        self.jammer_count += 1;
        // They are kept longest first, so that the one to leave out is at hand.
        let place = self.jammers.partition_point(|kept| kept.slots() >= ended.slots());
        self.jammers.insert(place, ended);
        self.jammers.truncate(MAX_JAMMERS);
    }

    /// Takes what the monitor holds to be usual, if it has a baseline.
    pub fn set_usual(&mut self, background: Option<&Background>) {
        self.floors = background.into_iter().flat_map(Background::floors).collect();
    }

    /// The recording's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many slots there have been.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    /// How many jammers have ended, with those that were left out.
    pub fn jammer_count(&self) -> u64 {
        self.jammer_count
    }

    /// The signals of the ordinary band, from the lowest channel up.
    pub fn occupants(&self) -> &[Occupant] {
        &self.occupants
    }

    /// Each channel's usual level in dB; empty without a baseline.
    pub fn floors(&self) -> &[f32] {
        &self.floors
    }

    /// The total of each verdict that some slot had.
    pub fn totals(&self) -> impl Iterator<Item = Total<'_>> {
        self.tallies.iter().filter(|tally| tally.slots > 0).map(|tally| Total {
            verdict: &tally.verdict,
            slots: tally.slots,
            share: tally.slots as f64 / self.slots as f64,
        })
    }

    /// Whether there was a jammer, as a sentence.
    pub fn conclusion(&self) -> String {
        match self.jammer_count {
            0 if self.is_all_unknown() => {
                "The recording cannot tell whether there was a jammer.".into()
            }
            0 => "No jammer was found.".into(),
            1 => "One jammer was found.".into(),
            count => format!("{count} jammers were found."),
        }
    }

    fn is_all_unknown(&self) -> bool {
        self.totals().all(|total| total.verdict == Verdict::UNKNOWN)
    }

    /// The slots and channels that the recording covers, in words.
    pub fn extent(&self) -> String {
        let plan = &self.header.plan;
        let slots = counted(self.slots, "slot");
        let channels = counted(plan.channels() as u64, "channel");
        format!("{slots}, {channels} ({})", wording::place(plan, 0..plan.channels()))
    }

    /// From when to when it runs, in words, if it has times.
    pub fn times(&self) -> Option<String> {
        wording::times(&self.first_time, &self.last_time)
    }

    /// The jammers that were kept, longest first.
    pub(super) fn jammers(&self) -> &[EndedJammer] {
        &self.jammers
    }

    pub(super) fn jammers_left_out(&self) -> u64 {
        self.jammer_count - self.jammers.len() as u64
    }

    pub(super) fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(super) fn notes_left_out(&self) -> u64 {
        self.notes_left_out
    }
}
