//! A frequency, as people write it.

use std::fmt;
use std::str::FromStr;

/// A frequency, written as the sweep tools take it: `2412000000`, `2412M` or `2.412 GHz`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hertz(pub f64);

impl FromStr for Hertz {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let text = text.trim_end_matches("hz");
        let prefixed = [('k', 1e3), ('m', 1e6), ('g', 1e9)]
            .into_iter()
            .find_map(|(prefix, scale)| Some((text.strip_suffix(prefix)?, scale)));
        let (number, scale) = prefixed.unwrap_or((text, 1.0));
        Ok(Self(number.trim().parse::<f64>()? * scale))
    }
}

impl fmt::Display for Hertz {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} MHz", self.0.round() / 1e6)
    }
}
