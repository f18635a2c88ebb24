//! Readers for files and streams.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use jamscope_core::FrameSource;
use jamscope_io::{FileOptions, FileSource, Kind, read_schedule};
use jamscope_sense::Settings;

use super::Moment;
use super::rows::{Reader, check_applies};
use super::selection::Selection;
use crate::Error;

/// How to read a file. By default everything is found from its content.
///
/// ```
/// # use jamscope::data::Options;
/// let mut options = Options::default();
/// options.threshold = Some(-70.0);
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The kind of file.
    pub kind: Option<Kind>,
    /// The power, in the file's dB, above which a channel is jammed.
    pub threshold: Option<f32>,
    /// A CSV of the network's own transmissions, to go with a power table or a sweep log.
    pub schedule: Option<PathBuf>,
    /// The part of a sweep log, or of a power table of frequencies, to read, in Hz.
    pub band: Option<Range<f64>>,
    /// The width in Hz of the channels into which the bins or columns of such a file are merged.
    pub channel_width: Option<f64>,
    /// The first slot to read. Nothing is learned from those before it.
    pub from: Option<Moment>,
    /// The last slot to read. The file is read no further.
    pub to: Option<Moment>,
}

impl Options {
    fn for_parsing(&self) -> FileOptions {
        let mut options = FileOptions::default();
        options.kind = self.kind;
        options.band.clone_from(&self.band);
        options.channel_width = self.channel_width;
        options
    }

    fn for_sensing(&self, source: &FileSource) -> Result<Settings, Error> {
        let plan = source.plan();
        let mut settings = if source.is_live() {
            Settings::default()
        } else {
            Settings::for_stored(plan.channels())
        };
        settings.threshold = self.threshold;
        check_applies(source, "a schedule", self.schedule.is_some())?;
        if let Some(path) = &self.schedule {
            let read = || read_schedule(File::open(path)?, plan);
            settings.schedule = Some(read().map_err(|error| error.in_file(path))?);
        }
        Ok(settings)
    }
}

impl<'a> Reader<'a> {
    /// Opens a file of any [`Kind`]. Errors will name it.
    ///
    /// # Errors
    /// If it cannot be read, is of no known kind, or does not suit the options.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let path = path.as_ref();
        let source = FileSource::open(path, &options.for_parsing())?;
        let mut reader = Self::from_file(source, options).map_err(|error| error.in_file(path))?;
        reader.path = Some(path.to_owned());
        Ok(reader)
    }

    /// Reads a stream, which may be live: after a short warm-up, each slot is returned as soon as
    /// it is complete. [`Self::open`] looks further ahead before it sets a threshold.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn new(input: impl Read + Send + 'a, options: &Options) -> Result<Self, Error> {
        Self::from_file(FileSource::new(input, &options.for_parsing())?, options)
    }

    fn from_file(source: FileSource<'a>, options: &Options) -> Result<Self, Error> {
        let settings = options.for_sensing(&source)?;
        let mut reader = Self::from_source(source, settings)?;
        reader.schedule_path.clone_from(&options.schedule);
        if options.from.is_some() || options.to.is_some() {
            let selection = Selection::new(options.from.clone(), options.to.clone());
            reader.frames.filter = Some(Box::new(selection));
        }
        Ok(reader)
    }
}
