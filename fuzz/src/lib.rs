//! What the readers' fuzz targets share.

use jamscope::Error;
use jamscope::data::{Options, Reader};
use jamscope::io::Kind;

/// Options that vary with the input's length, so that a seed can be a plain file.
pub fn options(bytes: &[u8], kind: Kind) -> Options {
    let bit = |place: usize| bytes.len() >> place & 1 == 1;
    let power = kind.has_power();
    let sweep = kind == Kind::Sweep;
    let mut options = Options::default();
    options.kind = bit(0).then_some(kind);
    options.threshold = (power && bit(1)).then_some(-50.0);
    options.band = (sweep && bit(2)).then_some(100e6..103e6);
    options.channel_width = (sweep && bit(3)).then_some(2e6);
    options
}

/// Reads a file to its end. It may be refused, but whatever is read must be sound.
pub fn read_all(reader: Result<Reader, Error>) {
    let Ok(mut reader) = reader else { return };
    let channels = reader.header().labels.len();
    while let Ok(Some(row)) = reader.next_row() {
        row.slot.check(channels).unwrap();
        assert!(row.power.is_empty() || row.power.len() == channels);
    }
}
