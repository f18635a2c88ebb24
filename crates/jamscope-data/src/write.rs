//! Writing traces, and writing any file whole or not at all.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use jamscope_sim::Slot;

use crate::encoding::paper;
use crate::{Cause, Error, Header, classes};

/// Lets `write` fill a temporary file, and puts it at `path` only if that succeeds.
///
/// # Errors
/// Whatever `write` returns, or a failure of the file system.
pub fn write_whole<T, E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<std::fs::File>) -> Result<T, E>,
) -> Result<T, E> {
    let named = |error: io::Error| Error::from(error).in_file(path);
    // Renaming onto a link, or onto a device such as /dev/stdout, would replace it.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (file, temporary) = if target.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        (std::fs::File::create(path).map_err(named)?, None)
    } else {
        let folder = target.parent().unwrap_or(Path::new(""));
        // `create_new` gives the usual permissions, where tempfile's own would be private.
        let made = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
        let (file, temporary) = made.map_err(named)?.into_parts();
        (file, Some(temporary))
    };
    let mut out = BufWriter::with_capacity(1 << 16, file);
    let result = write(&mut out)?;
    out.flush().map_err(named)?;
    if let Some(temporary) = temporary {
        temporary.persist(&target).map_err(|failure| named(failure.error))?;
    }
    Ok(result)
}

/// Writes a file whole or not at all.
///
/// # Errors
/// If the file system fails. The error names the file.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole(path, |out| out.write_all(bytes).map_err(|error| Error::from(error).in_file(path)))
}

/// The text as a CSV cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if formula { format!("'{text}").into() } else { text.into() }
}

/// The forms in which a trace can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// CSV with a header, labels and policy names. Only this form can hold unobserved cells.
    Trace,
    /// The paper's matrix, as CSV without a header.
    Matrix,
    /// The paper's matrix, as a `.npy` array of bytes, which declares its length first.
    Npy {
        /// How many slots will be written.
        slots: u64,
    },
}

/// Writes a trace slot by slot.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    has_users: bool,
    /// What ends a row of each class; empty if the trace is not labelled.
    endings: Vec<Vec<u8>>,
    row: Vec<u8>,
    written: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header. With no `classes`, the trace has no policy column.
    ///
    /// # Errors
    /// If writing fails, or there are over 255 classes.
    pub fn new(
        mut out: W,
        format: Format,
        header: &Header,
        classes: &[String],
    ) -> Result<Self, Error> {
        let codes = classes::codes(classes)?.into_iter();
        let endings = match format {
            Format::Trace => {
                let group = |name| header.labels.iter().map(move |label| format!("{name}_{label}"));
                let users = group("user").filter(|_| header.has_users);
                let policy = classes.first().map(|_| "policy".to_owned());
                out.write_all(&record(
                    ["slot".to_owned()]
                        .into_iter()
                        .chain(users)
                        .chain(group("jammer"))
                        .chain(policy),
                )?)?;
                classes
                    .iter()
                    .map(|name| record([inert(name).as_ref()]))
                    .collect::<Result<_, _>>()?
            }
            Format::Matrix => codes.map(|code| format!("{code}\n").into_bytes()).collect(),
            Format::Npy { slots } => {
                let columns = 2 * header.labels.len() + usize::from(!classes.is_empty());
                out.write_all(&crate::npy::header("|u1", slots, columns))?;
                codes.map(|code| vec![code]).collect()
            }
        };
        Ok(Self { out, format, has_users: header.has_users, endings, row: Vec::new(), written: 0 })
    }

    /// Writes a slot, and its class if the trace has classes.
    ///
    /// # Errors
    /// If writing fails, or a matrix meets an unobserved cell or lacks a label.
    pub fn write(&mut self, slot: &Slot, class: Option<usize>) -> Result<(), Error> {
        let (row, channels) = (&mut self.row, slot.channels());
        row.clear();
        match self.format {
            Format::Trace => {
                write!(row, "{},", self.written)?;
                for channel in (0..channels).filter(|_| self.has_users) {
                    row.extend([b'0' + u8::from(slot.users.contains(channel)), b',']);
                }
                for channel in 0..channels {
                    row.extend(slot.sensed(channel).map(|jammed| b'0' + u8::from(jammed)));
                    row.push(b',');
                }
            }
            Format::Matrix => {
                row.extend(std::iter::repeat_n(*b"0,", 2 * channels).flatten());
                paper::ones(slot, self.written)?.for_each(|column| row[2 * column] = b'1');
            }
            Format::Npy { .. } => {
                row.resize(2 * channels, 0);
                paper::ones(slot, self.written)?.for_each(|column| row[column] = 1);
            }
        }
        match (class.and_then(|class| self.endings.get(class)), self.format) {
            (Some(ending), _) => row.extend(ending),
            (None, Format::Trace) if !self.endings.is_empty() => row.push(b'\n'),
            (None, _) if !self.endings.is_empty() => {
                return Err(Cause::Unlabelled(self.written).into());
            }
            (None, Format::Npy { .. }) => {}
            (None, _) => drop(row.splice(row.len() - 1.., [b'\n'])),
        }
        self.written += 1;
        Ok(self.out.write_all(row)?)
    }

    /// Flushes, and gives the destination back.
    ///
    /// # Errors
    /// If writing fails, or an array did not get the slots that it declared.
    pub fn finish(mut self) -> Result<W, Error> {
        if let Format::Npy { slots: declared } = self.format
            && declared != self.written
        {
            return Err(Cause::Length { written: self.written, declared }.into());
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

/// One line of CSV, quoted where it must be.
fn record<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Result<Vec<u8>, Error> {
    let mut line = Vec::new();
    csv::Writer::from_writer(&mut line).write_record(cells)?;
    Ok(line)
}
