//! Joins a source of frames to a sensor.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use jamscope_core::{Content, Frame, FrameSource, Place, Readings, Row};
use jamscope_data::Trace;
use jamscope_sense::{Error as SenseError, Levels, Mismatch, Sensor, Settings};

use super::Header;
use super::frames::Frames;
use crate::Error;

/// Streams a recording as rows, in constant memory. Powers go through a [`Sensor`] on the way.
pub struct Reader<'a> {
    pub(super) frames: Frames<'a>,
    header: Header,
    stage: Stage,
    started: bool,
    /// The files to name in errors.
    pub(super) path: Option<PathBuf>,
    pub(super) schedule_path: Option<PathBuf>,
}

/// What lies between a frame and its row.
enum Stage {
    Bits(Box<Row>),
    Powers(Box<Sensing>),
}

struct Sensing {
    sensor: Sensor,
    /// The rows that the sensor has decided, and that have not been returned yet.
    pending: Range<usize>,
    /// How the source ended. That is due once the rows before it have been returned.
    ending: Option<Result<(), Error>>,
}

impl<'a> Reader<'a> {
    /// Reads any source of frames. The settings are for sensing, if it holds powers.
    ///
    /// # Errors
    /// As [`Sensor::new`], or if a source of bits is given a threshold or a schedule.
    pub fn from_source(
        source: impl FrameSource + Send + 'a,
        settings: Settings,
    ) -> Result<Self, Error> {
        check_applies(&source, "a threshold", settings.threshold.is_some())?;
        check_applies(&source, "a schedule", settings.schedule.is_some())?;
        let mut header = Header::new(source.plan().clone(), source.content());
        header.has_users |= settings.schedule.is_some();
        let channels = header.plan.channels();
        let stage = if header.has_power {
            let sensor = Sensor::new(channels, settings)?;
            Stage::Powers(Box::new(Sensing { sensor, pending: 0..0, ending: None }))
        } else {
            Stage::Bits(Box::new(Row::new(channels)))
        };
        let frames = Frames { source: Box::new(source), filter: None };
        Ok(Self { frames, header, stage, started: false, path: None, schedule_path: None })
    }

    /// What holds for the whole recording.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The source, which says what kind it is, whether it is live, and how many lines it skipped.
    pub fn source(&self) -> &dyn FrameSource {
        &*self.frames.source
    }

    /// The noise floor and the threshold in use, if the recording holds powers.
    pub fn levels(&self) -> Option<Levels> {
        if let Stage::Powers(sensing) = &self.stage { sensing.sensor.levels() } else { None }
    }

    /// See [`Sensor::hold_threshold`].
    pub(crate) fn hold_threshold(&mut self) {
        if let Stage::Powers(sensing) = &mut self.stage {
            sensing.sensor.hold_threshold();
        }
    }

    /// The next slot, or `None` after the last.
    ///
    /// # Errors
    /// If the source or the sensor fails, or the recording has no slots at all. If the source
    /// fails, all the slots before that are returned first.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<&Row>, Error> {
        let advanced = match &mut self.stage {
            Stage::Bits(row) => {
                let copied = self.frames.with_next(|frame| copy_bits(frame, row));
                copied.and_then(Option::transpose).map(|copied| copied.is_some())
            }
            Stage::Powers(sensing) => sensing.advance(&mut self.frames),
        };
        match advanced {
            Ok(true) => {
                self.started = true;
                Ok(self.last_row())
            }
            Ok(false) if self.started => Ok(None),
            Ok(false) => Err(self.locate(self.frames.why_empty())),
            Err(error) => Err(self.locate(error)),
        }
    }

    /// All the slots that are left.
    ///
    /// # Errors
    /// As [`Self::next_row`], or if they are labelled with more than 255 policies.
    pub fn read_to_end(&mut self) -> Result<Trace, Error> {
        let mut trace = Trace::default();
        while let Some(row) = self.next_row()? {
            let policy = Some(row.policy.as_str()).filter(|name| !name.is_empty());
            trace.push(&row.slot, policy).map_err(|error| self.blame(error))?;
        }
        Ok(trace)
    }

    /// Adds the file and the line of the row that was last returned to an error.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        let line = self.last_row().and_then(|row| row.line);
        error.into().at(Place { path: self.path.clone(), line })
    }

    #[inline]
    fn last_row(&self) -> Option<&Row> {
        match &self.stage {
            Stage::Bits(row) => Some(row),
            Stage::Powers(sensing) => {
                sensing.sensor.decided().get(sensing.pending.start.checked_sub(1)?)
            }
        }
    }

    /// Names the file that an error is about: the schedule's, or else the recording's.
    #[cold]
    fn locate(&self, error: Error) -> Error {
        let place = if let Error::Sensing(SenseError::Schedule(mismatch)) = &error {
            let line = if let Mismatch::Outside { line, .. } = mismatch { *line } else { None };
            Place { path: self.schedule_path.clone(), line }
        } else {
            Place { path: self.path.clone(), line: None }
        };
        error.at(place)
    }
}

/// Refuses a setting for powers that was `given` for a source of bits, where it would be ignored.
pub(super) fn check_applies(
    source: &impl FrameSource,
    setting: &'static str,
    given: bool,
) -> Result<(), Error> {
    if given && source.content() != Content::Powers {
        return Err(Error::Inapplicable { setting, recording: source.description() });
    }
    Ok(())
}

/// Overwrites `row` with a frame of bits.
fn copy_bits(frame: &Frame, row: &mut Row) -> Result<(), Error> {
    let Readings::Bits(slot) = frame.readings else {
        return Err(about(frame, Error::OtherContent));
    };
    slot.check(row.slot.channels()).map_err(|error| about(frame, error.into()))?;
    row.copy_labels_from(frame);
    row.slot.clone_from(slot);
    Ok(())
}

#[cold]
fn about(frame: &Frame, error: Error) -> Error {
    error.at(Place { path: None, line: frame.line })
}

impl Sensing {
    /// Moves on to the next row, unless there is none.
    fn advance(&mut self, frames: &mut Frames) -> Result<bool, Error> {
        while self.pending.next().is_none() {
            if let Some(ending) = self.ending.take() {
                return ending.map(|()| false);
            }
            let decided = match frames.with_next(|frame| self.push(frame)) {
                Ok(Some(decided)) => decided?,
                // A schedule may well reach beyond a part of the recording, which `finish` refuses.
                Ok(None) if frames.filter.is_some() => {
                    self.ending = Some(Ok(()));
                    self.sensor.flush()?.len()
                }
                Ok(None) => {
                    self.ending = Some(Ok(()));
                    self.sensor.finish()?.len()
                }
                Err(error) => {
                    self.ending = Some(Err(error));
                    // If the few slots so far make no sense, the source's error is the one to give.
                    self.sensor.flush().unwrap_or_default().len()
                }
            };
            self.pending = 0..decided;
        }
        Ok(true)
    }

    /// Gives the sensor a frame, and returns how many rows it has then decided.
    fn push(&mut self, frame: &Frame) -> Result<usize, Error> {
        self.sensor.push_frame(frame).map(<[Row]>::len).map_err(|error| match error {
            // These two are about the whole warm-up, and not about the frame that ended it.
            SenseError::NotDecibels | SenseError::Schedule(_) => error.into(),
            _ => about(frame, error.into()),
        })
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reader")
            .field("path", &self.path)
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
