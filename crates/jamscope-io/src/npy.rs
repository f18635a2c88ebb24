//! The `.npy` container, for two-dimensional arrays, a row at a time.
//!
//! The header is parsed here because `npyz` 0.9 and `ndarray-npy` 0.11 need a C compiler: both
//! parse it with `pest`, which builds `psm`.

use std::io::{self, Cursor, Read};

use crate::{Cause, Error};

pub(crate) const MAGIC: &[u8; 6] = b"\x93NUMPY";

/// The bytes before a row-major array, whose element type `descr` names as `NumPy` does (`<f4`).
/// Their length is fixed, so they can be written again once the rows have been counted.
pub fn header(descr: &str, rows: u64, columns: usize) -> Vec<u8> {
    let fields =
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    [&MAGIC[..], &[1, 0, 118, 0], format!("{fields:117}\n").as_bytes()].concat()
}

/// Reads an array of any ordinary number type, in either order.
pub(crate) struct Array<'a> {
    input: Box<dyn Read + Send + 'a>,
    pub rows: u64,
    pub columns: usize,
    taken: u64,
    decode: fn(&[u8], &mut [f64]),
    size: usize,
    big_endian: bool,
    bytes: Vec<u8>,
}

fn fault(what: impl Into<String>) -> Error {
    Cause::Npy(what.into()).into()
}

fn cut_short(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { fault("is cut short") } else { error.into() }
}

impl<'a> Array<'a> {
    /// Reads the header, and refuses over `max_columns` before allocating for them.
    pub(crate) fn new(
        mut input: Box<dyn Read + Send + 'a>,
        max_columns: usize,
    ) -> Result<Self, Error> {
        let text = read_header(&mut input)?.replace([' ', '\'', '"'], "");
        let field = |name: &str, end: char| {
            let value = text.split_once(name).and_then(|(_, rest)| rest.split([end, '}']).next());
            value.ok_or_else(|| fault("has a header that cannot be read"))
        };
        let descr = field("descr:", ',')?;
        let shape = field("shape:(", ')')?;
        let Element { size, decode } = element(descr.get(1..).unwrap_or_default())
            .ok_or_else(|| fault(format!("holds {descr}, not plain numbers")))?;
        let dims: Option<(u64, usize)> = shape
            .split_once(',')
            .and_then(|(rows, columns)| Some((rows.parse().ok()?, columns.parse().ok()?)));
        let Some((rows, columns)) = dims.filter(|(_, columns)| (2..=max_columns).contains(columns))
        else {
            let expected = format!("a row for each slot and from 2 to {max_columns} columns");
            return Err(fault(format!("has shape ({shape}), not {expected}")));
        };
        if field("fortran_order:", ',')? == "True" {
            input = Box::new(Cursor::new(transpose(input, rows, columns, size)?));
        }
        let big_endian = descr.starts_with('>');
        let bytes = vec![0; columns * size];
        Ok(Self { input, rows, columns, taken: 0, decode, size, big_endian, bytes })
    }

    /// Fills `values` with the next row, and returns its number from 0, unless there is none.
    pub(crate) fn read(&mut self, values: &mut [f64]) -> Result<Option<u64>, Error> {
        if self.taken == self.rows {
            return Ok(None);
        }
        self.taken += 1;
        self.input.read_exact(&mut self.bytes).map_err(cut_short)?;
        if self.big_endian {
            self.bytes.chunks_mut(self.size).for_each(<[u8]>::reverse);
        }
        (self.decode)(&self.bytes, values);
        Ok(Some(self.taken - 1))
    }
}

fn read_header(input: &mut dyn Read) -> Result<String, Error> {
    let mut start = [0; 8];
    let mut len = [0; 4];
    input.read_exact(&mut start).map_err(cut_short)?;
    input.read_exact(&mut len[..if start[6] == 1 { 2 } else { 4 }]).map_err(cut_short)?;
    let len =
        u16::try_from(u32::from_le_bytes(len)).map_err(|_| fault("has a header of over 64 KiB"))?;
    let mut text = vec![0; len.into()];
    input.read_exact(&mut text).map_err(cut_short)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// A number type.
struct Element {
    size: usize,
    /// Reads a row of little-endian elements.
    decode: fn(&[u8], &mut [f64]),
}

fn element(name: &str) -> Option<Element> {
    macro_rules! of {
        ($type:ty, $convert:expr) => {
            Element {
                size: size_of::<$type>(),
                decode: |bytes, values| {
                    for (value, bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
                        *value = $convert(<$type>::from_le_bytes(*bytes));
                    }
                },
            }
        };
    }
    Some(match name {
        "b1" | "u1" => of!(u8, f64::from),
        "i1" => of!(i8, f64::from),
        "u2" => of!(u16, f64::from),
        "i2" => of!(i16, f64::from),
        "u4" => of!(u32, f64::from),
        "i4" => of!(i32, f64::from),
        "u8" => of!(u64, |value| value as f64),
        "i8" => of!(i64, |value| value as f64),
        "f2" => of!(half::f16, f64::from),
        "f4" => of!(f32, f64::from),
        "f8" => of!(f64, f64::from),
        _ => return None,
    })
}

/// A column-major array, row by row. It cannot be streamed, but takes only the memory that the
/// input really fills, whatever the header declares.
fn transpose(input: impl Read, rows: u64, columns: usize, size: usize) -> Result<Vec<u8>, Error> {
    let len = rows.saturating_mul((columns * size) as u64);
    let mut bytes = Vec::new();
    if (input.take(len).read_to_end(&mut bytes)? as u64) < len {
        return Err(fault("is cut short"));
    }
    let rows = rows as usize;
    let starts =
        (0..rows).flat_map(|row| (0..columns).map(move |column| (column * rows + row) * size));
    Ok(starts.flat_map(|start| &bytes[start..start + size]).copied().collect())
}
