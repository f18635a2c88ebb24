//! Which of a table's columns gives a row's time in seconds.

use crate::clock::{Clock, unix_seconds};
use crate::record::Record;

const SECONDS: [&str; 5] = ["s", "sec", "secs", "second", "seconds"];
/// The words that may stand beside one of [`SECONDS`]. Any other makes it a rate or a duration.
const QUALIFIERS: [&str; 7] = ["t", "time", "timestamp", "elapsed", "in", "unix", "epoch"];

/// Works out the time of each row in seconds.
#[derive(Debug, Default)]
pub(crate) struct Timing {
    /// A column whose name says that it holds seconds.
    seconds_column: Option<usize>,
    /// A column that is the whole timestamp, and so may hold Unix time.
    lone_column: Option<usize>,
    clock: Clock,
}

impl Timing {
    /// `time_columns` make up the timestamp. `index_column` may stand in for them.
    pub(crate) fn find(
        header: &Record,
        time_columns: &[usize],
        index_column: Option<usize>,
    ) -> Self {
        // A date and a time say more than a count of seconds beside them.
        let may_time = |column: &usize| time_columns.is_empty() || time_columns.contains(column);
        let mut candidates = (0..header.filled()).filter(may_time);
        Self {
            seconds_column: candidates.find(|&column| says_seconds(&header.name(column))),
            lone_column: match time_columns {
                [] => index_column,
                &[only] => Some(only),
                _ => None,
            },
            clock: Clock::default(),
        }
    }

    /// The time of the next row, whose timestamp reads `text`.
    pub(crate) fn read(&mut self, record: &Record, text: &str) -> Option<f64> {
        let number = |column| record.number(column).filter(|number| number.is_finite());
        if let Some(column) = self.seconds_column {
            return number(column);
        }
        // The record is asked last, since it is slow on words. It also knows of decimal commas.
        self.clock.read(text).or_else(|| unix_seconds(number(self.lone_column?)?))
    }
}

/// Whether a column's name is like `seconds`, `time_s` or `elapsed (sec)`.
fn says_seconds(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.clone().any(|word| SECONDS.contains(&word))
        && words.all(|word| SECONDS.contains(&word) || QUALIFIERS.contains(&word))
}
