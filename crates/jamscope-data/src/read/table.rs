//! Delimited text as people save it: encodings, separators, titles and blank rows.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Cause, Error};

/// The longest line, in bytes.
const MAX_LINE: usize = 16 << 20;
/// The most lines that may come before a table.
const MAX_TITLE: u64 = 100;

/// A row of cells, and where it stood.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record {
    cells: ByteRecord,
    pub line: u64,
    decimal_comma: bool,
    /// Whether the input ended before the line did.
    pub unterminated: bool,
}

impl Record {
    /// A cell without the space around it; empty if the row is too short to have it.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    /// The number of cells, empty ones too.
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is not empty.
    pub(crate) fn filled(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell as text, without the non-breaking spaces around it either.
    pub(crate) fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.cell(column)).trim().to_owned()
    }

    /// A header cell in lower case, without the `#` that `NumPy` puts before a header.
    pub(crate) fn name(&self, column: usize) -> String {
        self.text(column).trim_start_matches(['#', ' ']).to_lowercase()
    }

    /// A cell as a number. Truth values are 0 and 1, and a missing value is NaN.
    #[inline]
    pub(crate) fn number(&self, column: usize) -> Option<f64> {
        match self.cell(column) {
            [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
            [] => Some(f64::NAN),
            cell => fast_float2::parse(cell).ok().or_else(|| self.unusual_number(column)),
        }
    }

    #[cold]
    fn unusual_number(&self, column: usize) -> Option<f64> {
        let text = self.text(column).to_lowercase().replace('−', "-");
        match text.as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            "" | "na" | "n/a" | "#n/a" | "null" => Some(f64::NAN),
            // Windows prints infinities and NaNs as 1.#INF, -1.#J, -nan(ind) and so on.
            _ if text.contains("1.#") || text.contains("nan(") => Some(f64::NAN),
            _ if self.decimal_comma => text.replace(',', ".").parse().ok(),
            _ => text.parse().ok(),
        }
    }

    /// Whether a cell holds a finite number.
    pub(crate) fn is_number(&self, column: usize) -> bool {
        self.number(column).is_some_and(f64::is_finite)
    }

    /// Checks that the row has `expected` cells, not counting empty ones after them.
    pub(crate) fn check_len(&self, expected: usize) -> Result<(), Cause> {
        let found = self.len();
        let fits = found == expected || found > expected && self.filled() <= expected;
        if fits { Ok(()) } else { Err(Cause::Ragged { found, expected }) }
    }
}

/// The rows of a table that are not blank, read no further ahead than asked.
pub(crate) struct Table<'a> {
    csv: csv::Reader<Watched<Box<dyn Read + Send + 'a>>>,
    /// Lines before the first row.
    pub title: u64,
    /// The last of them that was not blank, as cells.
    pub above: Record,
    decimal_comma: bool,
    ahead: VecDeque<Record>,
}

impl<'a> Table<'a> {
    /// Skips lines until `starts` accepts one, which is then the first row.
    pub(crate) fn new(
        input: impl Read + Send + 'a,
        expected: &'static str,
        starts: impl Fn(&Record) -> bool,
    ) -> Result<Self, Error> {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let mut input = BufReader::with_capacity(
            1 << 16,
            Lines { input: decoded, after_cr: false, line_len: 0 },
        );
        let mut above = Vec::new();
        for title in 0..MAX_TITLE {
            let mut line = Vec::new();
            if input.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            // Commas come late because they may be decimal; spaces last because they may be padding.
            for separator in b"\t;, ".iter().filter(|&&s| line.contains(&s) || s == b',') {
                let cells = |line| {
                    Ok::<_, Error>(Table::split(Box::new(line), *separator, 0).peek(0)?.cloned())
                };
                if cells(&line[..])?.as_ref().is_some_and(&starts) {
                    let above = cells(&above[..])?.unwrap_or_default();
                    let input = Box::new(Cursor::new(line).chain(input));
                    return Ok(Self { above, ..Self::split(input, *separator, title) });
                }
            }
            if !line.trim_ascii().is_empty() {
                above = line;
            }
        }
        Err(if above.is_empty() { Cause::Empty } else { Cause::Unrecognised { expected } }.into())
    }

    fn split(input: Box<dyn Read + Send + 'a>, separator: u8, title: u64) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        let csv = builder.from_reader(Watched { input, row_len: 0, ended: false });
        Self {
            csv,
            title,
            above: Record::default(),
            decimal_comma: separator != b',',
            ahead: VecDeque::new(),
        }
    }

    /// A row still to come, from 0.
    pub(crate) fn peek(&mut self, index: usize) -> Result<Option<&Record>, Error> {
        let mut record = Record::default();
        while self.ahead.len() <= index && self.read_on(&mut record)? {
            self.ahead.push_back(record.clone());
        }
        Ok(self.ahead.get(index))
    }

    /// Reads the next row, unless there is none.
    pub(crate) fn read(&mut self, record: &mut Record) -> Result<bool, Error> {
        match self.ahead.pop_front() {
            Some(next) => *record = next,
            None => return self.read_on(record),
        }
        Ok(true)
    }

    fn read_on(&mut self, record: &mut Record) -> Result<bool, Error> {
        while self.csv.read_byte_record(&mut record.cells)? {
            self.csv.get_mut().row_len = 0;
            if record.filled() > 0 {
                record.unterminated = self.csv.get_ref().ended;
                record.line =
                    self.title + self.csv.position().line() - u64::from(!record.unterminated);
                record.decimal_comma = self.decimal_comma;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Text whose lines all end in LF, however they did. It refuses a line that would fill the memory.
struct Lines<R> {
    input: R,
    after_cr: bool,
    line_len: usize,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut len = self.input.read(buffer)?;
        if len > 0 && (self.after_cr || buffer[..len].contains(&b'\r')) {
            for at in 0..std::mem::take(&mut len) {
                let byte = buffer[at];
                buffer[len] = if byte == b'\r' { b'\n' } else { byte };
                len += usize::from(!(self.after_cr && byte == b'\n'));
                self.after_cr = byte == b'\r';
            }
            if len == 0 {
                return self.read(buffer);
            }
        }
        let since_newline = buffer[..len].iter().rev().position(|&byte| byte == b'\n');
        self.line_len = since_newline.unwrap_or(self.line_len + len);
        if self.line_len > MAX_LINE {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a line is longer than 16 MiB"));
        }
        Ok(len)
    }
}

/// Notes the end of the input, and refuses a row that an unclosed quote keeps from ending.
struct Watched<R> {
    input: R,
    row_len: usize,
    ended: bool,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        (self.row_len, self.ended) = (self.row_len + len, len == 0);
        if self.row_len > 2 * MAX_LINE {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a quote is never closed"));
        }
        Ok(len)
    }
}
