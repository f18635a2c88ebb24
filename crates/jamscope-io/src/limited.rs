//! Readers that keep a malformed file from filling the memory.

use std::io::{self, Read};

/// The longest line, in bytes.
const MAX_LINE: usize = 16 << 20;

/// Text whose lines all end in LF, however they did. It refuses a line that would fill the memory.
pub(crate) struct LimitedLines<R> {
    input: R,
    after_cr: bool,
    line_len: usize,
}

impl<R> LimitedLines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, after_cr: false, line_len: 0 }
    }
}

impl<R: Read> Read for LimitedLines<R> {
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
pub(crate) struct LimitedRows<R> {
    input: R,
    row_len: usize,
    /// Whether the last read found the end of the input.
    pub ended: bool,
}

impl<R> LimitedRows<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, row_len: 0, ended: false }
    }

    /// Starts counting the bytes of the next row.
    pub(crate) fn end_row(&mut self) {
        self.row_len = 0;
    }
}

impl<R: Read> Read for LimitedRows<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.row_len += len;
        self.ended = len == 0;
        if self.row_len > 2 * MAX_LINE {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a quote is never closed"));
        }
        Ok(len)
    }
}
