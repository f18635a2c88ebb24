//! One run of a monitor, which loses nothing however it ends.

use anyhow::{Result, bail};
use jamscope::data::Reader;
use jamscope::io::write_bytes;
use jamscope::monitor::{Baseline, Event, Step};
use jamscope::{Model, Monitor};
use jamscope_eval::{Findings, Waterfall};

use super::{Flags, Printer};
use crate::output::is_closed_pipe;
use crate::{baseline, interrupt, notes};

/// A command that is ready to follow its input.
pub(crate) struct Watch<'a> {
    flags: &'a Flags,
    model: Model,
    baseline: Baseline,
    /// Whether the slots are to be collected for a picture.
    pub draws: bool,
    /// Whether anything but standard output depends on the input's later slots.
    pub needs_every_slot: bool,
}

impl<'a> Watch<'a> {
    /// Loads the model and the baseline. From then on, a signal winds the command up.
    pub(crate) fn new(flags: &'a Flags) -> Result<Self> {
        let model = flags.network.load()?;
        let baseline = flags.baseline(&model)?;
        interrupt::catch()?;
        let needs_every_slot = flags.save_baseline.is_some();
        Ok(Self { flags, model, baseline, draws: false, needs_every_slot })
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// Follows the input until it ends or fails, a signal comes, or the output is closed. It then
    /// ends every event, lets the printer finish, and gives what was found to `keep`.
    ///
    /// A stored file that fails is the exception: it can be mended and read again, so nothing is
    /// kept, and older files stay as they are.
    pub(crate) fn run<T>(
        &self,
        reader: &mut Reader,
        printer: &mut dyn Printer,
        keep: impl FnOnce(&Findings, Option<&Waterfall>) -> Result<T>,
    ) -> Result<T> {
        let header = reader.header();
        let is_live = reader.source().is_live();
        let mut monitor = self.flags.monitor(&self.model, header, self.baseline.clone())?;
        let mut audience = Audience {
            printer,
            printed: Ok(()),
            findings: Findings::new(header, self.model.classes()),
            waterfall: self.draws.then(|| Waterfall::new(header)),
        };

        let read = self.read(&mut monitor, reader, &mut audience);
        let last_events = monitor.finish(reader.levels(), |step| {
            audience.take_step(step);
            anyhow::Ok(())
        })?;
        if audience.findings.slots() == 0 {
            read?;
            bail!(interrupt::TOO_EARLY);
        }
        let skipped = notes::skipped_lines(reader).map(Event::Note);
        last_events.iter().chain(&skipped).for_each(|event| audience.take_event(event));
        audience.findings.set_usual(monitor.background());
        audience.print(|printer, findings| printer.finish(findings, reader));

        let read = match read {
            Err(error) if !is_live => return Err(error),
            other => other,
        };
        // One file that cannot be written does not cost the other.
        let kept = keep(&audience.findings, audience.waterfall.as_ref());
        let saved = self.save_baseline(&monitor);
        let printed =
            audience.printed.or_else(|e| if is_closed_pipe(&e) { Ok(()) } else { Err(e) });
        read.and(printed).and(saved).and(kept)
    }

    /// Reads for as long as there is a reason to. Only a fault of the input is an error.
    fn read(
        &self,
        monitor: &mut Monitor,
        reader: &mut Reader,
        audience: &mut Audience,
    ) -> Result<()> {
        let is_live = reader.source().is_live();
        let outlasts_output = self.needs_every_slot && !is_live;
        let ending = monitor.read(&self.model, reader, |step| {
            audience.take_step(step);
            // A live input stops by itself at a signal, once it has passed on all that had come.
            let is_interrupted = !is_live && interrupt::has_come();
            let is_unheard = audience.printed.is_err() && !outlasts_output;
            if is_interrupted || is_unheard { Err(Halt::Enough) } else { Ok(()) }
        });
        match ending {
            Err(Halt::Failed(error)) if !interrupt::has_come() => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn save_baseline(&self, monitor: &Monitor) -> Result<()> {
        let Some(path) = &self.flags.save_baseline else { return Ok(()) };
        Ok(write_bytes(path, baseline::learned(monitor)?.to_json().as_bytes())?)
    }
}

/// Why reading stopped before the end of the input.
enum Halt {
    Enough,
    Failed(jamscope::Error),
}

impl From<jamscope::Error> for Halt {
    fn from(error: jamscope::Error) -> Self {
        Self::Failed(error)
    }
}

/// Everything that is told of each slot and each event.
struct Audience<'a> {
    printer: &'a mut dyn Printer,
    /// After the printer's first failure, nothing more is printed.
    printed: Result<()>,
    findings: Findings,
    waterfall: Option<Waterfall>,
}

impl Audience<'_> {
    fn take_step(&mut self, step: &Step) {
        self.findings.count(step);
        if let Some(waterfall) = &mut self.waterfall {
            waterfall.push(step);
        }
        self.print(|printer, _| printer.slot(step));
        step.events.iter().for_each(|event| self.take_event(event));
    }

    fn take_event(&mut self, event: &Event) {
        self.findings.record(event);
        self.print(|printer, findings| {
            if let Event::Note(note) = event
                && !printer.prints_notes()
            {
                notes::print(note, &findings.header().plan);
            }
            printer.event(event)
        });
    }

    fn print(&mut self, write: impl FnOnce(&mut dyn Printer, &Findings) -> Result<()>) {
        if self.printed.is_ok() {
            self.printed = write(self.printer, &self.findings);
        }
    }
}
