//! What `recognize` and `advise` share: a monitor that follows the input to its end.

mod flags;
mod printer;
mod run;

pub(crate) use flags::Flags;
pub(crate) use printer::Printer;
pub(crate) use run::Watch;
