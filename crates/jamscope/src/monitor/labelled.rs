//! Monitoring a recording whose jammed cells are jamming by its user's own word.
//!
//! The recogniser reads the whole band, and its episodes are the events. A pattern becomes a jammer of
//! its own only when the recogniser is plainly describing something else; its cells are then taken out.

use std::collections::VecDeque;

use jamscope_core::{ChannelSet, Row, class};
use jamscope_sense::usual::{Cell, Cells};

use super::history::{History, LENGTH};
use super::jammers::Jammers;
use super::patterns::{Finding, Followed, Pattern, Searches};
use super::step::Judgement;
use super::track::LINGER;
use super::{Event, Jammer};
use crate::{Episode, Episodes, Error, Model, Recognizer, Verdict, policies};

/// The slots for which the recogniser must disagree with a pattern before the two are taken to be
/// different jammers. It is longer than it takes the recogniser to notice a switch.
const DISAGREEMENT: u32 = 8;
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
    episodes: Episodes,
    /// The id of the event that the open episode has become.
    episode_id: Option<u64>,
    scratch: ChannelSet,
}

/// A pattern that the recogniser's verdict may already account for.
#[derive(Debug, Clone)]
struct Candidate {
    followed: Followed,
    /// Its cells, the newest first.
    past: VecDeque<ChannelSet>,
    disagreement: u32,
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
            episodes: Episodes::new(model.classes(), channels),
            episode_id: None,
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

        let was_peeling = std::mem::replace(&mut self.is_peeling, !jammers.is_empty());
        let ended = if self.is_peeling {
            self.peel(row, was_peeling)?;
            self.rest_recognizer
                .verdict()
                .and_then(|verdict| self.episodes.push(&self.rest, &verdict))
        } else {
            self.episodes.push(row, whole)
        };
        if let Some(episode) = ended {
            self.end_episode(episode, false, jammers);
        }
        if self.episode_id.is_none() && self.episodes.is_worth_a_look() {
            let open = self.episodes.open_episode();
            self.episode_id = open.and_then(|episode| self.begin_episode(episode, jammers));
        }
        Ok(())
    }

    /// Follows each candidate, and makes a jammer of any that `policy` has long failed to describe.
    fn follow_candidates(&mut self, policy: &str, jammers: &mut Jammers) {
        let history = &mut self.history;
        for Candidate { followed, past, disagreement } in &mut self.candidates {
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
            past.push_front(own);
        }
        self.candidates.retain(|candidate| candidate.followed.is_on());
        for Candidate { followed, past, .. } in
            self.candidates.extract_if(.., |c| c.disagreement >= DISAGREEMENT)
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
            });
        }
    }

    /// Lets the second recogniser read the row without the jammers' cells. If it was not doing so
    /// already, it first catches up on the last slots.
    fn peel(&mut self, row: &Row, was_peeling: bool) -> Result<(), Error> {
        self.rest.clone_from(row);
        if !was_peeling {
            self.rest_recognizer.reset();
        }
        let behind = if was_peeling { 0 } else { LINGER as usize };
        for moment in (0..=behind).rev().filter_map(|age| self.history.ago(age)) {
            self.rest.slot.clone_from(&moment.slot);
            self.rest.slot.jammed -= &moment.claimed;
            self.rest_recognizer.observe(&self.rest.slot)?;
        }
        Ok(())
    }

    /// Announces an episode and returns its id, if it is a jammer that no pattern has accounted for.
    fn begin_episode(&self, episode: Episode, jammers: &mut Jammers) -> Option<u64> {
        let is_jammer = match &episode.policy {
            Some(policy) => policies::profile(policy).is_jammer,
            None => episode.slots >= SHORTEST_UNKNOWN && episode.duty >= 0.5,
        };
        let since = self
            .history
            .iter()
            .take_while(|moment| moment.stamp.position >= episode.start.position);
        let jammed: usize = since.clone().map(|moment| moment.slot.jammed.len()).sum();
        let claimed: usize = since.map(|moment| moment.claimed.len()).sum();
        (is_jammer && 4 * claimed <= 3 * jammed).then(|| {
            let id = jammers.next_id();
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

    /// Ends the episodes that are left.
    pub(super) fn finish(&mut self, jammers: &mut Jammers) {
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
