//! Monitoring a recording whose jammed cells are jamming by its user's own word.
//!
//! The recogniser reads the whole band, and its episodes are the events. A pattern becomes a jammer of
//! its own only when the recogniser is plainly describing something else; its cells are then taken out.

use std::collections::VecDeque;

use jamscope_core::{ChannelSet, Row, class};
use jamscope_sense::usual::{Cell, Cells};

use super::history::{History, LENGTH};
use super::jammers::Jammers;
use super::ledger::{Handover, Ledger};
use super::patterns::{Finding, Followed, Pattern, Searches};
use super::step::Judgement;
use super::track::LINGER;
use super::{Event, Jammer};
use crate::{Episode, Episodes, Error, Model, Recognizer, Verdict, policies};

/// The slots for which the recogniser must disagree with a pattern before the two are taken to be
/// different jammers. It is longer than it takes the recogniser to notice a switch.
const DISAGREEMENT: u32 = 8;
/// On a dense band a line can wander from one jammed cell to the next, so it must also gather this many
/// nats by keeping its width. A move costs it the freedom to land on any of about three channels, and a
/// change of width costs as much.
const LINE_EVIDENCE: f32 = 8.0;
const LINE_FREEDOM: f32 = 1.2;
/// The most patterns that are kept in view.
const MAX_CANDIDATES: usize = 4;
/// The slots over which the band's density is averaged.
const DENSITY_MEMORY: f32 = 16.0;
/// An episode that no policy fits is an event if it is this long, and jammed half of the time.
const SHORTEST_UNKNOWN: u64 = 20;

#[derive(Debug, Clone)]
pub(super) struct Labelled {
    history: History,
    searches: Searches,
    candidates: Vec<Candidate>,
    density: f32,
    /// The last row without the cells of the patterns that have become jammers, and a recogniser
    /// that has been reading such rows if there are any.
    rest: Row,
    rest_recognizer: Recognizer,
    is_peeling: bool,
    /// Whether the model can be told that a cell was not observed.
    takes_holes: bool,
    episodes: Episodes,
    /// The id of the event that the open episode has become.
    episode_id: Option<u64>,
    ledger: Ledger,
    scratch: ChannelSet,
}

/// A pattern that the recogniser's verdict may already account for.
#[derive(Debug, Clone)]
struct Candidate {
    followed: Followed,
    /// Its cells, the newest first.
    past: VecDeque<ChannelSet>,
    disagreement: u32,
    /// For a line, the evidence that it is a block of one width, gathered while it is disagreed with.
    evidence: f32,
}

impl Candidate {
    fn is_another_jammer(&self) -> bool {
        let is_line = matches!(self.followed.pattern, Pattern::Line(_));
        self.disagreement >= DISAGREEMENT && (!is_line || self.evidence >= LINE_EVIDENCE)
    }
}

/// The evidence, in nats, that a line's cells are the block that it had in the slot before.
fn same_block(line: &Pattern, own: &ChannelSet, before: &ChannelSet, density: f32) -> f32 {
    // A line that dwells is free to choose when it moves, as well as where.
    let freedom = if line.sweep().is_some() { 2.0 * LINE_FREEDOM } else { LINE_FREEDOM };
    match own.len() {
        _ if own == before => 0.0,
        width if width == before.len() => -(width as f32) * density.ln() - freedom,
        _ => -LINE_FREEDOM,
    }
}

impl Labelled {
    pub(super) fn new(model: &Model, channels: usize, false_alarms: f64) -> Result<Self, Error> {
        Ok(Self {
            history: History::default(),
            searches: Searches::new(channels, false_alarms, false),
            candidates: Vec::new(),
            density: 0.0,
            rest: Row::new(channels),
            rest_recognizer: Recognizer::new(model, channels)?,
            is_peeling: false,
            takes_holes: model.encoding().holds_unobserved(),
            episodes: Episodes::new(model.classes(), channels),
            episode_id: None,
            ledger: Ledger::default(),
            scratch: ChannelSet::empty(channels),
        })
    }

    /// Takes the next row, with the verdict on the whole band. Its events go to `jammers`.
    pub(super) fn push(
        &mut self,
        row: &Row,
        whole: &Verdict,
        jammers: &mut Jammers,
    ) -> Result<(), Error> {
        let density = row.slot.jammed.len() as f32 / row.slot.channels() as f32;
        self.density += (density - self.density) / DENSITY_MEMORY;
        self.history.push(row, false, |cells| mark_jammed(row, self.density.max(density), cells));
        jammers.follow(&mut self.history);
        let said = self.rest_recognizer.verdict().filter(|_| self.is_peeling).unwrap_or(*whole);
        let policy = said.class.map_or(Verdict::UNKNOWN, |class| &whole.classes[class]);
        self.follow_candidates(policy, jammers);
        self.history[0].find_seeds(&mut self.scratch);
        let known =
            jammers.patterns().chain(self.candidates.iter().map(|known| &known.followed.pattern));
        for finding in self.searches.push(&self.history, known) {
            self.consider(finding);
        }
        jammers.review(self.history.now().stamp.position);

        let has_begun = jammers.events.iter().any(|event| matches!(event, Event::Begin(_)));
        self.is_peeling = !jammers.is_empty();
        if self.is_peeling {
            self.peel(row, has_begun)?;
        }
        let handover = if has_begun { self.hand_over() } else { None };
        self.ledger.enter(&mut jammers.events, handover);
        self.follow_episodes(row, whole, jammers);
        Ok(())
    }

    fn follow_episodes(&mut self, row: &Row, whole: &Verdict, jammers: &mut Jammers) {
        let ended = if self.is_peeling {
            self.rest_recognizer
                .verdict()
                .and_then(|verdict| self.episodes.push(&self.rest, &verdict))
        } else {
            self.episodes.push(row, whole)
        };
        if let Some(episode) = ended {
            self.end_episode(episode, false, jammers);
        }
        // While a pattern is in dispute, the open episode may yet turn out to go on as that pattern.
        if self.candidates.iter().all(|candidate| candidate.disagreement == 0) {
            while let Some(episode) = self.episodes.hasten() {
                self.end_episode(episode, false, jammers);
            }
        }
        if self.episode_id.is_none() && self.episodes.is_worth_a_look() {
            let open = self.episodes.open_episode();
            self.episode_id = open.and_then(|episode| self.begin_episode(episode, jammers));
        }
    }

    /// Follows each candidate, and makes a jammer of any that `policy` has long failed to describe.
    fn follow_candidates(&mut self, policy: &str, jammers: &mut Jammers) {
        let history = &mut self.history;
        for Candidate { followed, past, disagreement, evidence } in &mut self.candidates {
            let spare = if past.len() == LENGTH { past.pop_back() } else { None };
            let mut own = spare.unwrap_or_else(|| self.scratch.clone());
            followed.follow(history, &mut own);
            let now = &mut history[0];
            now.explained |= &own;
            // Unless the recogniser is at a loss, what it names must be some other cells.
            let has_rival = [class::RANDOM, Verdict::UNKNOWN].contains(&policy)
                || now.slot.jammed.iter().any(|c| !own.contains(c) && !now.claimed.contains(c));
            let disagrees = followed.is_certain() && has_rival && !followed.pattern.fits(policy);
            *disagreement =
                if disagrees { *disagreement + 1 } else { disagreement.saturating_sub(1) };
            let gain = past
                .front()
                .map_or(0.0, |before| same_block(&followed.pattern, &own, before, self.density));
            let gain = if disagrees { gain } else { gain.min(0.0) };
            *evidence = if *disagreement > 0 { (*evidence + gain).max(0.0) } else { 0.0 };
            past.push_front(own);
        }
        self.candidates.retain(|candidate| candidate.followed.is_on());
        for Candidate { followed, past, .. } in
            self.candidates.extract_if(.., |candidate| candidate.is_another_jammer())
        {
            jammers.admit(
                Finding { pattern: followed.pattern, past: past.into() },
                history,
                |_, _, _| {},
            );
        }
    }

    fn consider(&mut self, finding: Finding<Pattern>) {
        if self.candidates.len() < MAX_CANDIDATES && !finding.is_explained(&self.history) {
            for (age, own) in finding.past.iter().enumerate() {
                self.history[age].explained |= own;
            }
            let followed = Followed::new(finding.pattern);
            self.candidates.push(Candidate {
                followed,
                past: finding.past.into(),
                disagreement: 0,
                evidence: 0.0,
            });
        }
    }

    /// Lets the second recogniser read the row without the jammers' cells. When a jammer has just
    /// begun, it first reads the last slots again without that one's.
    fn peel(&mut self, row: &Row, has_begun: bool) -> Result<(), Error> {
        self.rest.clone_from(row);
        if has_begun {
            self.rest_recognizer.reset();
        }
        let behind = if has_begun { LENGTH } else { 0 };
        for moment in (0..=behind).rev().filter_map(|age| self.history.ago(age)) {
            self.rest.slot.clone_from(&moment.slot);
            self.rest.slot.jammed -= &moment.claimed;
            // Another jammer may lie beneath them, so they are not known to be free.
            if self.takes_holes {
                self.rest.slot.observed -= &moment.claimed;
            }
            self.rest_recognizer.observe(&self.rest.slot)?;
        }
        Ok(())
    }

    /// Gives up the open episode, if the pattern that has just begun is the same jammer.
    fn hand_over(&mut self) -> Option<Handover> {
        let episode = self.episodes.open_episode().filter(|open| self.is_accounted_for(open))?;
        let is_jammer = self.episode_id.is_some() || is_jammer(&episode);
        is_jammer.then(|| Handover { id: self.episode_id.take(), start: episode.start })
    }

    /// Whether patterns have taken most of an episode's cells, and what is left is not what it names.
    fn is_accounted_for(&self, episode: &Episode) -> bool {
        let positions = episode.start.position..=episode.end.position;
        let slots = self.history.iter().filter(|moment| positions.contains(&moment.stamp.position));
        let jammed: usize = slots.clone().map(|moment| moment.slot.jammed.len()).sum();
        let claimed: usize = slots.map(|moment| moment.claimed.len()).sum();
        let rest = self.rest_recognizer.verdict().filter(|_| self.is_peeling);
        let goes_on = rest.is_some_and(|rest| episode.policy.as_deref() == Some(rest.policy()));
        4 * claimed > 3 * jammed && !goes_on
    }

    /// Announces an episode and returns its id, if it is a jammer that no pattern has accounted for.
    fn begin_episode(&mut self, episode: Episode, jammers: &mut Jammers) -> Option<u64> {
        (is_jammer(&episode) && !self.is_accounted_for(&episode)).then(|| {
            let id = self.ledger.next_id();
            jammers.events.push(Event::Begin(describe(episode, id, jammers)));
            id
        })
    }

    fn end_episode(&mut self, episode: Episode, is_open: bool, jammers: &mut Jammers) {
        if let Some(id) =
            self.episode_id.take().or_else(|| self.begin_episode(episode.clone(), jammers))
        {
            jammers.events.push(Event::End { jammer: describe(episode, id, jammers), is_open });
        }
    }

    /// Ends the patterns and the episodes that are left.
    pub(super) fn finish(&mut self, jammers: &mut Jammers) {
        jammers.finish();
        self.ledger.enter(&mut jammers.events, None);
        let mut episodes = self.episodes.clone().finish().into_iter().peekable();
        while let Some(episode) = episodes.next() {
            self.end_episode(episode, episodes.peek().is_none(), jammers);
        }
    }

    /// What to say of the row that was last pushed.
    pub(super) fn judge<'a>(
        &'a self,
        row: &'a Row,
        whole: Verdict<'a>,
        jammers: &'a Jammers,
    ) -> Judgement<'a> {
        let rest = self.rest_recognizer.verdict().filter(|_| self.is_peeling).unwrap_or(whole);
        let mut judgement = Judgement {
            policy: rest.policy(),
            confidence: rest.confidence(),
            verdict: rest,
            jamming: &row.slot,
            background: None,
            to_plan_by: whole.probabilities,
        };
        if let Some(track) = jammers.largest() {
            let recent = self.history.iter().take(LINGER as usize);
            let unclaimed: usize =
                recent.clone().map(|moment| moment.slot.jammed.len() - moment.claimed.len()).sum();
            if rest.is_idle() || track.footprint.width() * recent.count() as f32 >= unclaimed as f32
            {
                judgement.policy = track.name().policy;
                judgement.confidence = track.name().confidence;
                judgement.verdict = track.namer().verdict();
            }
        }
        judgement
    }
}

fn is_jammer(episode: &Episode) -> bool {
    match &episode.policy {
        Some(policy) => policies::profile(policy).is_jammer,
        None => episode.slots >= SHORTEST_UNKNOWN && episode.duty >= 0.5,
    }
}

/// Every jammed cell is hot, and as likely by chance as the band is dense.
fn mark_jammed(row: &Row, density: f32, cells: &mut Cells) {
    cells.measured.clone_from(&row.slot.observed);
    cells.hot.clone_from(&row.slot.jammed);
    cells.abrupt.clone_from(&row.slot.jammed);
    let mut cell = Cell::default();
    cell.rise = 1.0;
    cell.chance = density * Cell::LEVEL_WINDOW;
    cells.hot.iter().for_each(|channel| cells.cells[channel] = cell);
}

fn describe(episode: Episode, id: u64, jammers: &Jammers) -> Jammer {
    let Episode { start, end, policy, confidence, channels, duty, level, evidence, .. } = episode;
    let policy = policy.unwrap_or_else(|| Verdict::UNKNOWN.to_owned());
    let slot_seconds = jammers.slot_seconds;
    Jammer {
        id,
        start,
        end,
        policy,
        confidence,
        channels,
        level,
        above_usual: None,
        duty,
        evidence,
        slot_seconds,
    }
}
