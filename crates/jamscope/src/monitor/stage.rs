//! The monitor.

use jamscope_core::{ChannelPlan, ChannelSet, Content, Row};
use jamscope_sense::Levels;
use jamscope_sense::usual::Background;

use super::against_usual::AgainstUsual;
use super::faults::{Faults, has_reading};
use super::jammers::Jammers;
use super::labelled::Labelled;
use super::namer::Namer;
use super::step::Judgement;
use super::{Baseline, Event, Profile, Settings, Step};
use crate::reader::{Header, Reader};
use crate::{Error, Model, Notes, Recognizer};

/// The slots that are held back to take the floors from. A sensor on a live input holds back as
/// many, so the two together add no more delay than one.
const WARM_UP: usize = 16;

/// Follows one band, tells jammers from what is ordinary there, and reports each as an [`Event`].
/// [The module's page](super) has an example.
///
/// Each slot is passed to a callback as a [`Step`]. When it is learning the usual from the recording
/// itself, it holds the first 16 slots back, and passes them on together. Its memory does not grow.
#[derive(Debug, Clone)]
pub struct Monitor {
    header: Header,
    classes: Vec<String>,
    false_alarms: f64,
    ignore: Option<ChannelSet>,
    /// Whether the model can be told that a cell was not observed.
    takes_holes: bool,
    mode: Mode,
    jammers: Jammers,
    faults: Faults,
    notes: Notes,
    pushed: u64,
    /// Rows to fill in, so that pushing does not allocate.
    spare: Option<Row>,
    masked: Option<Row>,
}

#[derive(Debug, Clone)]
enum Mode {
    WarmingUp(Vec<Row>),
    AgainstUsual(Box<AgainstUsual>),
    Labelled { labelled: Box<Labelled>, recognizer: Box<Recognizer> },
}

impl Monitor {
    /// Starts on a recording.
    ///
    /// # Errors
    /// If the model cannot read it, a setting is out of range, or the baseline is for other channels
    /// or is given for a recording of bits.
    pub fn new(model: &Model, header: &Header, settings: Settings) -> Result<Self, Error> {
        let channels = header.plan.channels();
        model.check_input(channels, header.has_users)?;
        settings.check(channels)?;
        let false_alarms = settings.false_alarms();
        let mode = match settings.baseline {
            Baseline::Learn if header.has_power => Mode::WarmingUp(Vec::new()),
            Baseline::Known(profile) if header.has_power => {
                let background = profile.background_for(&header.plan)?;
                Mode::AgainstUsual(Box::new(AgainstUsual::new(
                    background,
                    true,
                    model.classes(),
                    false_alarms,
                )))
            }
            Baseline::Known(_) => {
                return Err(Error::Inapplicable { setting: "a baseline", recording: "a trace" });
            }
            Baseline::Learn | Baseline::None => Mode::Labelled {
                labelled: Box::new(Labelled::new(model, channels, false_alarms)?),
                recognizer: Box::new(Recognizer::new(model, channels)?),
            },
        };
        let ignored = settings.ignore.unwrap_or_else(|| ChannelSet::empty(channels));
        Ok(Self {
            header: header.clone(),
            classes: model.classes().to_vec(),
            false_alarms,
            ignore: (!ignored.is_empty()).then(|| ignored.clone()),
            takes_holes: model.encoding().holds_unobserved(),
            mode,
            jammers: Jammers::new(Namer::new(model, channels)?),
            faults: Faults::new(ignored),
            notes: Notes::new(model, header),
            pushed: 0,
            spare: None,
            masked: None,
        })
    }

    /// Starts on powers that will come by [`Self::push_powers`].
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn of_powers(model: &Model, plan: ChannelPlan, settings: Settings) -> Result<Self, Error> {
        Self::new(model, &Header::new(plan, Content::Powers), settings)
    }

    /// Takes the next slot's power in dB for each channel, with NaN for no reading. To add times or
    /// the network's own transmissions, or to use a threshold, push the rows of a
    /// [`Sensor`](jamscope_sense::Sensor) instead.
    ///
    /// # Errors
    /// As [`Self::push`], or if the monitor has no baseline to set the powers against.
    pub fn push_powers<E: From<Error>>(
        &mut self,
        db: &[f32],
        each: impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        if matches!(self.mode, Mode::Labelled { .. }) {
            return Err(Error::Inapplicable {
                setting: "a slice of powers",
                recording: "a monitor without a baseline",
            }
            .into());
        }
        let mut row = self.spare.take().unwrap_or_else(|| Row::new(self.header.plan.channels()));
        row.index = self.pushed;
        db.clone_into(&mut row.power);
        let result = self.push(&row, each);
        self.spare = Some(row);
        result
    }

    /// Takes the next row, and passes each slot that is then decided to `each`.
    ///
    /// # Errors
    /// The first from `each`; or if the row is on another band or fails
    /// [`Slot::check`](crate::Slot::check), or the model cannot read it.
    pub fn push<E: From<Error>>(
        &mut self,
        row: &Row,
        mut each: impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check(row)?;
        self.pushed += 1;
        if self.ignore.is_none() && (has_reading(row) || row.slot.observed.is_empty()) {
            return self.take(row, &mut each);
        }
        let mut masked = self.masked.take().unwrap_or_else(|| row.clone());
        masked.clone_from(row);
        self.mask(&mut masked);
        let result = self.take(&masked, &mut each);
        self.masked = Some(masked);
        result
    }

    fn check(&self, row: &Row) -> Result<(), Error> {
        let channels = self.header.plan.channels();
        row.slot.check(channels)?;
        if self.header.has_power && row.power.len() != channels {
            return Err(jamscope_sense::Error::OtherBand {
                found: row.power.len(),
                expected: channels,
            }
            .into());
        }
        Ok(())
    }

    /// Takes out the channels that are ignored, or all of them if the receiver is dead.
    fn mask(&self, row: &mut Row) {
        if !has_reading(row) {
            row.slot.observed.clear();
            row.slot.jammed.clear();
        }
        if let Some(ignore) = &self.ignore {
            row.slot.jammed -= ignore;
            if self.takes_holes || !matches!(self.mode, Mode::Labelled { .. }) {
                row.slot.observed -= ignore;
            }
        }
    }

    fn take<E: From<Error>>(
        &mut self,
        row: &Row,
        each: &mut impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { mode, jammers, faults, notes, .. } = self;
        match mode {
            Mode::WarmingUp(rows) => {
                rows.push(row.clone());
                if rows.len() < WARM_UP { Ok(()) } else { self.end_warm_up(each) }
            }
            Mode::AgainstUsual(against) => {
                begin_slot(row, faults, jammers);
                against.push(row, jammers);
                report(row, against.judge(jammers), jammers, notes, each)
            }
            Mode::Labelled { labelled, recognizer } => {
                let verdict = recognizer.observe(&row.slot)?;
                begin_slot(row, faults, jammers);
                labelled.push(row, &verdict, jammers)?;
                report(row, labelled.judge(row, verdict, jammers), jammers, notes, each)
            }
        }
    }

    fn end_warm_up<E: From<Error>>(
        &mut self,
        each: &mut impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let Mode::WarmingUp(rows) = &mut self.mode else { return Ok(()) };
        let rows = std::mem::take(rows);
        let background = Background::new(self.header.plan.channels(), &rows);
        self.mode = Mode::AgainstUsual(Box::new(AgainstUsual::new(
            background,
            false,
            &self.classes,
            self.false_alarms,
        )));
        rows.iter().try_for_each(|row| self.take(row, each))
    }

    /// Pushes every row of a recording, with the model that the monitor was made with. A trace that is
    /// not live goes through the network in batches, which is faster. Call [`Self::finish`] afterwards,
    /// also after an error, so that no slot or event is lost.
    ///
    /// # Errors
    /// The first from the reader, or as [`Self::push`].
    pub fn read<E: From<Error>>(
        &mut self,
        model: &Model,
        reader: &mut Reader,
        mut each: impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_plain = self.ignore.is_none() && !self.header.has_power && self.pushed == 0;
        let Self { mode, jammers, faults, notes, pushed, .. } = self;
        if let Mode::Labelled { labelled, recognizer } = mode
            && is_plain
        {
            return recognizer.read_on(model, reader, |row, verdict| {
                *pushed += 1;
                begin_slot(row, faults, jammers);
                labelled.push(row, verdict, jammers)?;
                report(row, labelled.judge(row, *verdict, jammers), jammers, notes, &mut each)
            });
        }
        // Against the usual, the threshold serves only to find the network's own leakage.
        if !matches!(mode, Mode::Labelled { .. }) && !self.header.has_users {
            reader.hold_threshold();
        }
        while let Some(row) = reader.next_row()? {
            let channels = self.header.plan.channels();
            if matches!(self.mode, Mode::Labelled { .. })
                && let Err(error) = model.encoding().check(&row.slot, channels, row.index)
            {
                return Err(reader.blame(error).into());
            }
            self.push(row, &mut each)?;
        }
        Ok(())
    }

    /// Ends the recording. It passes any slots that were held back to `each`, and returns the last
    /// events: the end of every jammer, the ordinary traffic, and the notes on the whole recording.
    /// `levels` are those of the sensor that the rows came from, if any.
    ///
    /// # Errors
    /// The first from `each`.
    pub fn finish<E: From<Error>>(
        &mut self,
        levels: Option<Levels>,
        mut each: impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<Vec<Event>, E> {
        self.end_warm_up(&mut each)?;
        self.jammers.events.clear();
        // Against the usual, the sensor's own threshold has played no part.
        let levels = levels.filter(|_| matches!(self.mode, Mode::Labelled { .. }));
        match &mut self.mode {
            Mode::Labelled { labelled, .. } => labelled.finish(&mut self.jammers),
            _ => self.jammers.finish(),
        }
        let mut events = std::mem::take(&mut self.jammers.events);
        if let Mode::AgainstUsual(against) = &mut self.mode {
            against.list_occupants(&mut events, |_| true);
        }
        self.faults.finish(&mut events);
        events.extend(self.notes.list(levels).into_iter().map(Event::Note));
        Ok(events)
    }

    /// What is usual, once the first slots have been seen, unless there is no baseline.
    pub fn background(&self) -> Option<&Background> {
        if let Mode::AgainstUsual(against) = &self.mode { Some(&against.background) } else { None }
    }

    /// The same, as a baseline for another run.
    pub fn profile(&self) -> Option<Profile> {
        self.background().map(|background| Profile::new(&self.header.plan, background.clone()))
    }
}

fn begin_slot(row: &Row, faults: &mut Faults, jammers: &mut Jammers) {
    jammers.events.clear();
    faults.push(row, &mut jammers.events);
    jammers.slot_seconds = faults.slot_seconds();
}

fn report<E>(
    row: &Row,
    judgement: Judgement,
    jammers: &Jammers,
    notes: &mut Notes,
    each: &mut impl FnMut(&Step) -> Result<(), E>,
) -> Result<(), E> {
    let Judgement { policy, confidence, verdict, jamming, background, to_plan_by } = judgement;
    notes.push(row, &verdict);
    each(&Step {
        row,
        policy,
        confidence,
        verdict,
        jamming,
        events: &jammers.events,
        background,
        to_plan_by,
    })
}
