//! A row of delimited text, and the numbers in its cells.

use csv::ByteRecord;

use crate::Cause;

/// A row of cells, and where it stood.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record {
    pub cells: ByteRecord,
    pub line: u64,
    pub decimal_comma: bool,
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

    /// Adds a cell to `text`, after a space if that is not empty.
    pub(crate) fn append_to(&self, text: &mut String, column: usize) {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&String::from_utf8_lossy(self.cell(column)));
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
