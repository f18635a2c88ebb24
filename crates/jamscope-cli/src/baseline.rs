//! What is usual on a band, from the file that `--baseline` names.

use std::fs::File;
use std::io::{Cursor, Read, read_to_string};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jamscope::data::{Options, Reader};
use jamscope::monitor::{Profile, Settings, Step};
use jamscope::{Error, Model, Monitor};

/// The bytes in which to look for a profile's opening brace. They leave room for an editor's indenting.
const HEAD_BYTES: u64 = 64;
/// Many times the size of a profile of the widest band.
const MAX_PROFILE_BYTES: u64 = 16 << 20;

/// Reads a saved profile, or learns one from a reference capture.
pub(crate) fn load(path: &Path, model: &Model, options: &Options) -> Result<Profile> {
    let read = || {
        let mut file = File::open(path)?;
        let mut head = Vec::new();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        // A profile is a JSON object, and no recording begins as one does.
        let is_profile = head.trim_ascii_start().starts_with(b"{");
        // The file may be a pipe, which cannot be opened again.
        let whole = Cursor::new(head).chain(file);
        if is_profile {
            Ok(Profile::from_json(&read_to_string(whole.take(MAX_PROFILE_BYTES))?)?)
        } else {
            learn(model, &mut Reader::new(whole, options)?)
        }
    };
    read().map_err(|error| Error::Source(error.into()).in_file(path).into())
}

fn learn(model: &Model, reader: &mut Reader) -> Result<Profile> {
    ensure!(
        reader.header().has_power,
        "a baseline must be a saved profile or a recording of power, and this is {}",
        reader.source().description()
    );
    let mut monitor = Monitor::new(model, reader.header(), Settings::default())?;
    let pass_over = |_: &Step| Ok::<_, Error>(());
    monitor.read(model, reader, pass_over)?;
    monitor.finish(None, pass_over)?;
    learned(&monitor)
}

/// What a monitor has learned, unless it never had a reading to learn from.
pub(crate) fn learned(monitor: &Monitor) -> Result<Profile> {
    let has_floors = monitor.background().is_some_and(|usual| usual.floors().any(f32::is_finite));
    monitor.profile().filter(|_| has_floors).context("there is no usable reading for a baseline")
}
