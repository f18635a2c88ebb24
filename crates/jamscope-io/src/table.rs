//! Delimited text as people save it: encodings, separators, titles and blank rows.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limited::{LimitedLines, LimitedRows};
use crate::record::Record;
use crate::{Cause, Error};

/// The most lines that may come before a table.
const MAX_TITLE: u64 = 100;

/// The rows of a table that are not blank, read no further ahead than asked.
pub(crate) struct Table<'a> {
    csv: csv::Reader<LimitedRows<Box<dyn Read + Send + 'a>>>,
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
        let mut input = BufReader::with_capacity(1 << 16, LimitedLines::new(decoded));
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
        let csv = builder.from_reader(LimitedRows::new(input));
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
            self.csv.get_mut().end_row();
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
