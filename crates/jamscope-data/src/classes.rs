//! Policies as files name and number them.

use std::borrow::Cow;

use jamscope_sim::policy::NAMES;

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

/// The name for a code, or `None` if the number is not a code.
pub(crate) fn name_of(code: f64) -> Option<Cow<'static, str>> {
    let code = Some(code as u8).filter(|&whole| whole > 0 && f64::from(whole) == code)?;
    let built_in = NAMES.get(usize::from(code) - 1);
    Some(built_in.map_or_else(|| format!("policy-{code}").into(), |&name| name.into()))
}

/// Each class's code: a built-in policy's own, whatever the order here, and from 7 for the rest.
pub(crate) fn codes(classes: &[String]) -> Result<Vec<u8>, Cause> {
    let mut spare = NAMES.len()..;
    let code = |class: &String| {
        let index = NAMES.iter().position(|name| name == class).or_else(|| spare.next());
        index.and_then(|index| u8::try_from(index + 1).ok()).ok_or(Cause::TooManyClasses)
    };
    classes.iter().map(code).collect()
}
