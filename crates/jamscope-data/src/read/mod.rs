//! One reader for every kind of file.

mod bits;
pub(crate) mod stamp;
pub(crate) mod table;

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use jamscope_sim::{MAX_CHANNELS, Slot};
use serde::Deserialize;
use serde::de::IntoDeserializer;

use self::table::{Record, Table};
use crate::power::{self, Levels};
use crate::{Cause, Error, Trace, npy};

/// The kinds of file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// CSV with `user_` and `jammer_` columns.
    Trace,
    /// The paper's 2L + 1 or 2L columns, as CSV or `.npy`.
    #[serde(alias = "paper-matrix")]
    Matrix,
    /// CSV of dB, a column for each channel.
    #[serde(alias = "power-table")]
    Power,
    /// The CSV of `rtl_power`, `rx_power`, `hackrf_sweep` or `soapy_power`.
    #[serde(alias = "sweep-log")]
    Sweep,
}

impl Kind {
    /// In the order in which they are tried.
    const ALL: [Self; 4] = [Self::Trace, Self::Sweep, Self::Matrix, Self::Power];

    const ANY: &str = "a trace (with jammer_ columns), a paper matrix, \
                       a power table (with numbered columns) or a sweep log";

    /// Whether its cells are powers, and not bits.
    pub fn has_power(self) -> bool {
        matches!(self, Self::Power | Self::Sweep)
    }

    fn described(self) -> &'static str {
        match self {
            Self::Trace => "a trace",
            Self::Matrix => "a paper matrix",
            Self::Power => "a power table",
            Self::Sweep => "a sweep log",
        }
    }

    /// Whether a file of this kind can begin with this row.
    fn starts(self, row: &Record) -> bool {
        match self {
            Self::Trace => bits::starts_trace(row),
            Self::Sweep => power::starts_sweep_log(row),
            Self::Matrix => bits::is_bits(row) || bits::numbered(row).is_some(),
            Self::Power => power::starts_table(row),
        }
    }

    fn of(table: &mut Table) -> Result<Self, Error> {
        let first = table.peek(0)?.cloned().unwrap_or_default();
        let kind = Self::ALL.into_iter().find(|kind| kind.starts(&first)).unwrap_or(Self::Power);
        // Channels 0, 1, 2, ... look like the header from pandas, so the next row decides.
        let powers = kind == Self::Matrix
            && bits::numbered(&first).is_some()
            && table.peek(1)?.is_some_and(|row| !bits::is_bits(row));
        Ok(if powers { Self::Power } else { kind })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.described())
    }
}

impl std::str::FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// How to read a file. By default everything is found from its content.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The kind of file.
    pub kind: Option<Kind>,
    /// The power, in the file's dB, above which a channel is jammed.
    pub threshold: Option<f32>,
    /// A CSV of the network's own transmissions, to go with a power table or a sweep log.
    pub schedule: Option<PathBuf>,
    /// The part of a sweep log to read, in Hz.
    pub band: Option<Range<f64>>,
    /// The width into which a sweep log's bins are pooled, in Hz.
    pub channel_width: Option<f64>,
}

impl Options {
    /// Refuses an option that would be ignored.
    fn check(&self, kind: Kind) -> Result<(), Cause> {
        let (power, sweep) = (kind.has_power(), kind == Kind::Sweep);
        let ignored = [
            ("a threshold", self.threshold.is_some() && !power),
            ("a schedule", self.schedule.is_some() && !power),
            ("a band", self.band.is_some() && !sweep),
            ("a channel width", self.channel_width.is_some() && !sweep),
        ];
        ignored
            .into_iter()
            .find(|(_, ignored)| *ignored)
            .map_or(Ok(()), |(option, _)| Err(Cause::Inapplicable { option, kind }))
    }
}

/// What holds for a whole file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Header {
    /// The kind of file.
    pub kind: Kind,
    /// The channels' labels, in frequency order. A sweep log's are centre frequencies in MHz.
    pub labels: Vec<String>,
    /// Whether the network's own channels are known.
    pub has_users: bool,
}

impl Header {
    /// The header of a simulated trace, whose channels are labelled from 1.
    pub fn numbered(channels: usize, has_users: bool) -> Self {
        Self {
            kind: Kind::Trace,
            labels: (1..=channels).map(|label| label.to_string()).collect(),
            has_users,
        }
    }

    pub(crate) fn new(kind: Kind, labels: Vec<String>, has_users: bool) -> Result<Self, Cause> {
        if !(1..=MAX_CHANNELS).contains(&labels.len()) {
            return Err(Cause::Channels(labels.len()));
        }
        let mut seen = HashSet::new();
        match labels.iter().find(|label| !seen.insert(label.to_lowercase())) {
            Some(label) => Err(Cause::Header(format!("two columns are both channel {label}"))),
            None => Ok(Self { kind, labels, has_users }),
        }
    }
}

/// One slot of a file.
#[derive(Debug, PartialEq)]
pub struct Row {
    /// What was used and jammed.
    pub slot: Slot,
    /// The file's own number for the slot, or else its count from 0.
    pub index: u64,
    /// The file's own timestamp; empty if it has none.
    pub time: String,
    /// The true policy's name; empty if the file does not give it.
    pub policy: String,
    /// Each channel's power in dB, NaN if unobserved; empty if the file holds bits.
    pub power: Vec<f32>,
    pub(crate) line: Option<u64>,
}

impl Clone for Row {
    fn clone(&self) -> Self {
        let mut row = Self::new(self.slot.channels());
        row.clone_from(self);
        row
    }

    fn clone_from(&mut self, source: &Self) {
        self.slot.clone_from(&source.slot);
        self.time.clone_from(&source.time);
        self.policy.clone_from(&source.policy);
        self.power.clone_from(&source.power);
        (self.index, self.line) = (source.index, source.line);
    }
}

impl Row {
    /// A row with a quiet slot and nothing else.
    pub fn new(channels: usize) -> Self {
        Self {
            slot: Slot::quiet(channels),
            index: 0,
            time: String::new(),
            policy: String::new(),
            power: Vec::new(),
            line: None,
        }
    }

    pub(crate) fn push_time(&mut self, part: &[u8]) {
        if !self.time.is_empty() {
            self.time.push(' ');
        }
        self.time.push_str(&String::from_utf8_lossy(part));
    }
}

/// A kind of file, row by row.
pub(crate) trait Source {
    /// Overwrites `row` with the next, unless there is none.
    fn read(&mut self, row: &mut Row) -> Result<bool, Error>;

    fn skipped_lines(&self) -> u64 {
        0
    }

    fn levels(&self) -> Option<Levels> {
        None
    }
}

pub(crate) type Boxed<'a> = Box<dyn Source + Send + 'a>;

/// Streams the slots of any [`Kind`] of file, in constant memory.
pub struct Reader<'a> {
    source: Boxed<'a>,
    header: Header,
    row: Row,
    started: bool,
    path: Option<PathBuf>,
    live: bool,
}

impl<'a> Reader<'a> {
    /// Opens a file. Errors will name it.
    ///
    /// # Errors
    /// If it cannot be read, is of no known kind, or does not suit the options.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let path = path.as_ref();
        let open = || Self::start(File::open(path)?, options, !path.is_file());
        Ok(Self { path: Some(path.to_owned()), ..open().map_err(|error| error.in_file(path))? })
    }

    /// Reads a stream, which may be live: after a short warm-up, each slot is returned as soon as
    /// it is complete. [`Self::open`] looks further ahead before it sets a threshold.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn new(input: impl Read + Send + 'a, options: &Options) -> Result<Self, Error> {
        Self::start(input, options, true)
    }

    fn start(
        mut input: impl Read + Send + 'a,
        options: &Options,
        live: bool,
    ) -> Result<Self, Error> {
        fn boxed<'a>((source, header): (impl Source + Send + 'a, Header)) -> (Boxed<'a>, Header) {
            (Box::new(source), header)
        }
        let mut start = Vec::new();
        input.by_ref().take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_npy = start == npy::MAGIC;
        let input = Cursor::new(start).chain(input);

        let (source, header) = if is_npy {
            options.check(Kind::Matrix)?;
            boxed(bits::Npy::new(Box::new(BufReader::with_capacity(1 << 16, input)))?)
        } else {
            let kinds = options.kind.as_ref().map_or(&Kind::ALL[..], std::slice::from_ref);
            let expected = options.kind.map_or(Kind::ANY, Kind::described);
            let mut table =
                Table::new(input, expected, |row| kinds.iter().any(|kind| kind.starts(row)))?;
            let kind = options.kind.map_or_else(|| Kind::of(&mut table), Ok)?;
            options.check(kind)?;
            match kind {
                Kind::Trace => boxed(bits::Text::trace(table)?),
                Kind::Matrix => boxed(bits::Text::matrix(table)?),
                Kind::Power | Kind::Sweep => boxed(power::open(kind, table, options, live)?),
            }
        };
        Ok(Self {
            source,
            row: Row::new(header.labels.len()),
            header,
            started: false,
            path: None,
            live,
        })
    }

    /// What holds for the whole file.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether the input is a stream, so that the next slot may have to be waited for.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// The next slot, or `None` after the last.
    ///
    /// # Errors
    /// If the row is malformed, or the file has no slots at all.
    pub fn next_row(&mut self) -> Result<Option<&Row>, Error> {
        match self.source.read(&mut self.row) {
            Ok(false) if !self.started => Err(self.name(Cause::Empty.into())),
            Ok(more) => {
                self.started = true;
                Ok(more.then_some(&self.row))
            }
            Err(error) => Err(self.name(error)),
        }
    }

    /// Points an error at the row that was last returned.
    pub fn blame(&self, error: Error) -> Error {
        self.name(Error { line: self.row.line, ..error })
    }

    fn name(&self, error: Error) -> Error {
        Error { path: error.path.or_else(|| self.path.clone()), ..error }
    }

    /// All the slots that are left.
    ///
    /// # Errors
    /// As [`Self::next_row`].
    pub fn read_to_end(&mut self) -> Result<Trace, Error> {
        let mut trace = Trace::default();
        while let Some(row) = self.next_row()? {
            let policy = Some(row.policy.as_str()).filter(|name| !name.is_empty());
            trace.push(&row.slot, policy).map_err(|error| self.blame(error))?;
        }
        Ok(trace)
    }

    /// The lines of a sweep log so far that were not whole rows, such as status messages.
    pub fn skipped_lines(&self) -> u64 {
        self.source.skipped_lines()
    }

    /// The noise floor and threshold in use, if the file holds power.
    pub fn levels(&self) -> Option<Levels> {
        self.source.levels()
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
