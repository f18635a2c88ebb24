//! One source of frames for every kind of file.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use jamscope_core::{ChannelPlan, Content, Frame, FrameSource, SourceError};

use crate::bit_table::{self, BitTable};
use crate::npy_matrix::NpyMatrix;
use crate::power_table::{self, PowerTable};
use crate::record::Record;
use crate::sweep_log::{self, SweepLog};
use crate::table::Table;
use crate::{Error, FileOptions, Kind, npy};

/// The kinds of text file, in the order in which they are tried.
const TEXT_KINDS: [Kind; 4] = [Kind::Trace, Kind::Sweep, Kind::Matrix, Kind::Power];
const ANY_KIND: &str = "a trace (with jammer_ columns), a paper matrix, \
                        a power table (with numbered columns) or a sweep log";

/// Streams the frames of any [`Kind`] of file, in constant memory.
///
/// As a [`FrameSource`], its errors are this crate's [`Error`].
pub struct FileSource<'a> {
    parser: Parser<'a>,
    kind: Kind,
    path: Option<PathBuf>,
    live: bool,
}

enum Parser<'a> {
    BitTable(BitTable<'a>),
    NpyMatrix(NpyMatrix<'a>),
    PowerTable(PowerTable<'a>),
    SweepLog(SweepLog<'a>),
}

impl<'a> FileSource<'a> {
    /// Opens a file. Errors will name it.
    ///
    /// # Errors
    /// If it cannot be read, is of no known kind, or does not suit the options.
    pub fn open(path: impl AsRef<Path>, options: &FileOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let open = || Self::new(File::open(path)?, options);
        let source = open().map_err(|error| error.in_file(path))?;
        Ok(Self { path: Some(path.to_owned()), live: !path.is_file(), ..source })
    }

    /// Reads a stream, which may be live: each frame is returned as soon as it is complete.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn new(mut input: impl Read + Send + 'a, options: &FileOptions) -> Result<Self, Error> {
        let mut start = Vec::new();
        input.by_ref().take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_npy = start == npy::MAGIC;
        let input = Cursor::new(start).chain(input);
        let source = |kind, parser| Self { parser, kind, path: None, live: true };
        if is_npy {
            options.check(Kind::Matrix)?;
            let matrix = NpyMatrix::new(Box::new(BufReader::with_capacity(1 << 16, input)))?;
            return Ok(source(Kind::Matrix, Parser::NpyMatrix(matrix)));
        }

        let kinds = options.kind.as_ref().map_or(&TEXT_KINDS[..], std::slice::from_ref);
        let expected = options.kind.map_or(ANY_KIND, Kind::described);
        let mut table = Table::new(input, expected, |row| kinds.iter().any(|&k| starts(k, row)))?;
        let kind = options.kind.map_or_else(|| kind_of(&mut table), Ok)?;
        options.check(kind)?;
        let parser = match kind {
            Kind::Trace => Parser::BitTable(BitTable::trace(table)?),
            Kind::Matrix => Parser::BitTable(BitTable::matrix(table)?),
            Kind::Power => Parser::PowerTable(PowerTable::new(table, options)?),
            Kind::Sweep => Parser::SweepLog(SweepLog::new(table, options)?),
        };
        Ok(source(kind, parser))
    }

    /// The kind of file.
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

/// Whether a file of this kind can begin with this row.
fn starts(kind: Kind, row: &Record) -> bool {
    match kind {
        Kind::Trace => bit_table::starts_trace(row),
        Kind::Sweep => sweep_log::starts(row),
        Kind::Matrix => bit_table::is_bits(row) || bit_table::numbered(row).is_some(),
        Kind::Power => power_table::starts(row),
    }
}

fn kind_of(table: &mut Table) -> Result<Kind, Error> {
    let first = table.peek(0)?.cloned().unwrap_or_default();
    let kind = TEXT_KINDS.into_iter().find(|&kind| starts(kind, &first)).unwrap_or(Kind::Power);
    // Channels 0, 1, 2, ... look like the header from pandas, so the next row decides.
    let powers = kind == Kind::Matrix
        && bit_table::numbered(&first).is_some()
        && table.peek(1)?.is_some_and(|row| !bit_table::is_bits(row));
    Ok(if powers { Kind::Power } else { kind })
}

impl FrameSource for FileSource<'_> {
    fn plan(&self) -> &ChannelPlan {
        match &self.parser {
            Parser::BitTable(table) => &table.columns.plan,
            Parser::NpyMatrix(matrix) => &matrix.columns.plan,
            Parser::PowerTable(table) => table.plan(),
            Parser::SweepLog(log) => log.plan(),
        }
    }

    fn content(&self) -> Content {
        match &self.parser {
            Parser::BitTable(table) => table.columns.content(),
            Parser::NpyMatrix(matrix) => matrix.columns.content(),
            Parser::PowerTable(_) | Parser::SweepLog(_) => Content::Powers,
        }
    }

    fn next_frame(&mut self) -> Result<Option<Frame<'_>>, SourceError> {
        let frame = match &mut self.parser {
            Parser::BitTable(table) => table.next_frame(),
            Parser::NpyMatrix(matrix) => matrix.next_frame(),
            Parser::PowerTable(table) => table.next_frame(),
            Parser::SweepLog(log) => log.next_frame(),
        };
        frame.map_err(|mut error| {
            error.place.path.clone_from(&self.path);
            error.into()
        })
    }

    fn is_live(&self) -> bool {
        self.live
    }

    fn description(&self) -> &'static str {
        self.kind.described()
    }

    fn skipped_lines(&self) -> u64 {
        if let Parser::SweepLog(log) = &self.parser { log.skipped_lines } else { 0 }
    }
}

impl fmt::Debug for FileSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("FileSource")
            .field("kind", &self.kind)
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
