//! Keeping users' text from running in a spreadsheet.

use std::borrow::Cow;

/// The text as a CSV cell that a spreadsheet will not run as a formula.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    let formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if formula { format!("'{text}").into() } else { text.into() }
}
