//! Where in a file something went wrong.

use std::fmt;
use std::path::PathBuf;

/// Where something went wrong. It prints as the start of a message, such as `log.csv: line 3: `.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    /// The file, if it has a name.
    pub path: Option<PathBuf>,
    /// The line of a text file, from 1.
    pub line: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))
    }
}
