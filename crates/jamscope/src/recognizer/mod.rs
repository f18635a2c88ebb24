//! From slots to verdicts.

mod batch;
mod links;
mod read;
mod single;

pub use links::LinkRecognizer;
pub use single::Recognizer;
