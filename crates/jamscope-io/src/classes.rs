//! Policies as files name and number them.

use std::borrow::Cow;

use jamscope_core::class::NAMES;

use crate::Cause;

/// The paper's abbreviations, in the order of [`NAMES`].
const ABBREVIATIONS: [&str; 5] = ["sj", "rj", "frj", "rjwd", "cj"];

/// A built-in policy's proper name, however it is spelled; any other name as it is.
pub(crate) fn canonical(name: &str) -> &str {
    let letters =
        |text| str::bytes(text).filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase());
    let mut spellings = NAMES.iter().zip(NAMES).chain(ABBREVIATIONS.iter().zip(NAMES));
    spellings
        .find(|(spelling, _)| letters(spelling).eq(letters(name)))
        .map_or(name, |(_, proper)| proper)
}

/// The name for a code, or an empty one for NaN. `column` names the cell in the error.
#[inline]
pub(crate) fn name_of(
    code: f64,
    column: impl FnOnce() -> String,
) -> Result<Cow<'static, str>, Cause> {
    let whole = code as u8;
    if code.is_nan() {
        Ok("".into())
    } else if whole == 0 || f64::from(whole) != code {
        Err(Cause::cell(column(), code.to_string().as_bytes(), "a policy's code, from 1"))
    } else {
        let built_in = NAMES.get(usize::from(whole) - 1);
        Ok(built_in.map_or_else(|| format!("policy-{whole}").into(), |&name| name.into()))
    }
}
