//! The detectors, and the two experiments on them.

use std::collections::BTreeMap;

use jamscope::monitor::{Event, Settings};
use jamscope::sim::{Receiver, Seed};
use jamscope::{ChannelSet, Model, Monitor};

use super::alarm::Alarm;
use super::cfar::Cfar;
use super::excursions::Excursions;
use super::point::{Point, Trial};
use super::site::{JAMMED, ORDINARY_SLOTS, random_jammer, random_receiver};
use super::window::{Scale, Windows};
use crate::{Attack, Error, monte_carlo};

/// The slots that a trial goes on for after its jammer stops, in which a stray event still counts.
const AFTERWARDS: usize = 50;

/// Something that raises events on a band of powers.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Detector<'a> {
    /// A [`Monitor`] with this model and the default settings.
    Monitor(&'a Model),
    /// An energy detector on each channel. It names no policies.
    Cfar(Cfar),
}

impl Detector<'_> {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Monitor(_) => "monitor",
            Self::Cfar(Cfar { scale: Scale::Power, .. }) => "linear CFAR",
            Self::Cfar(Cfar { scale: Scale::Decibels, .. }) => "log CFAR",
        }
    }

    /// Its events on each of so many ordinary bands, in [`ORDINARY_SLOTS`] without a jammer. It
    /// calls `finished` after each band.
    ///
    /// # Errors
    /// If the model cannot read a band.
    pub fn false_alarms(
        self,
        bands: usize,
        seed: Seed,
        finished: impl Fn() + Sync,
    ) -> Result<Vec<Vec<Alarm>>, Error> {
        let run = |&detector: &Self, seed| {
            let mut run = Run::new(detector, seed)?;
            run.wait(ORDINARY_SLOTS)?;
            run.finish()
        };
        Ok(monte_carlo(&[self], bands, seed, finished, run)?.concat())
    }

    /// Tries each attack at each level on so many ordinary bands, and gives the points attack by
    /// attack. It calls `finished` after each band.
    ///
    /// # Errors
    /// If the model cannot read a band, or a level is out of range.
    pub fn detect(
        self,
        attacks: &[Attack],
        levels_db: &[f64],
        bands: usize,
        seed: Seed,
        finished: impl Fn() + Sync,
    ) -> Result<Vec<Point>, Error> {
        let grid =
            || attacks.iter().flat_map(|&attack| levels_db.iter().map(move |&db| (attack, db)));
        let run = |&detector: &Self, seed: Seed| -> Result<Vec<Trial>, Error> {
            // The slots before the jammer are the same in every trial on a band.
            let mut before = Run::new(detector, seed)?;
            before.wait(JAMMED.start)?;
            grid().map(|(attack, db)| before.clone().trial(attack, db, seed)).collect()
        };
        let bands = monte_carlo(&[self], bands, seed, finished, run)?.concat();
        let point = |(index, (attack, level_db))| Point {
            attack,
            level_db,
            trials: bands.iter().map(|trials: &Vec<Trial>| trials[index]).collect(),
        };
        Ok(grid().enumerate().map(point).collect())
    }
}

/// A detector at work on one band.
#[derive(Clone)]
struct Run {
    receiver: Receiver,
    none: ChannelSet,
    state: State,
    slot: usize,
    /// By the jammer's number for a monitor, and by the slot for a CFAR detector.
    alarms: BTreeMap<u64, Alarm>,
}

#[derive(Clone)]
enum State {
    Monitor(Box<Monitor>),
    Cfar { windows: Box<Windows>, excursions: Excursions, threshold: f64 },
}

impl Run {
    fn new(detector: Detector, seed: Seed) -> Result<Self, Error> {
        let receiver = random_receiver(seed)?;
        let plan = receiver.plan().clone();
        let none = ChannelSet::empty(plan.channels());
        let state = match detector {
            Detector::Monitor(model) => {
                State::Monitor(Box::new(Monitor::of_powers(model, plan, Settings::default())?))
            }
            Detector::Cfar(Cfar { scale, threshold }) => State::Cfar {
                windows: Box::new(Windows::new(scale, plan.channels())),
                excursions: Excursions::new(),
                threshold,
            },
        };
        Ok(Self { receiver, none, state, slot: 0, alarms: BTreeMap::new() })
    }

    fn step(&mut self, jammed: Option<&ChannelSet>) -> Result<(), Error> {
        let Self { receiver, none, state, slot, alarms } = self;
        let db = receiver.measure(jammed.unwrap_or(none), none);
        match state {
            State::Monitor(monitor) => monitor.push_powers(db, |step| {
                record(step.events, *slot, alarms);
                Ok::<_, Error>(())
            })?,
            State::Cfar { windows, excursions, threshold } => {
                if excursions.push(windows.push(db)).contains(threshold) {
                    alarms.insert(*slot as u64, Alarm { slot: *slot, policy: None });
                }
            }
        }
        *slot += 1;
        Ok(())
    }

    fn wait(&mut self, slots: usize) -> Result<(), Error> {
        (0..slots).try_for_each(|_| self.step(None))
    }

    fn trial(mut self, attack: Attack, level_db: f64, seed: Seed) -> Result<Trial, Error> {
        self.receiver.set_jammer_db(level_db)?;
        for jammed in random_jammer(attack, self.none.band(), seed) {
            self.step(Some(&jammed))?;
        }
        self.wait(AFTERWARDS)?;
        Ok(Trial::score(attack, &self.finish()?))
    }

    fn finish(mut self) -> Result<Vec<Alarm>, Error> {
        if let State::Monitor(monitor) = &mut self.state {
            // Every run is longer than the warm-up, so no slot is still held back.
            let events = monitor.finish(None, |_| Ok::<_, Error>(()))?;
            record(&events, self.slot, &mut self.alarms);
        }
        Ok(self.alarms.into_values().collect())
    }
}

/// Keeps the slot of the first word on each jammer, and the policy of the last.
fn record(events: &[Event], slot: usize, alarms: &mut BTreeMap<u64, Alarm>) {
    for event in events {
        if let Event::Begin(jammer) | Event::Update(jammer) | Event::End { jammer, .. } = event {
            let alarm = alarms.entry(jammer.id).or_insert(Alarm { slot, policy: None });
            alarm.policy = Some(jammer.policy.clone());
        }
    }
}
