//! What the readers' fuzz targets share.

use jamscope::data::{Error, Kind, Options, Reader};

/// Options that vary with the input's length, so that a seed can be a plain file.
pub fn options(bytes: &[u8], kind: Kind) -> Options {
    let bit = |place: usize| bytes.len() >> place & 1 == 1;
    let (power, sweep) = (kind.has_power(), kind == Kind::Sweep);
    Options {
        kind: bit(0).then_some(kind),
        threshold: (power && bit(1)).then_some(-50.0),
        band: (sweep && bit(2)).then_some(100e6..103e6),
        channel_width: (sweep && bit(3)).then_some(2e6),
        schedule: None,
    }
}

/// Reads a file to its end. It may be refused, but whatever is read must be sound.
pub fn read_all(reader: Result<Reader, Error>) {
    let Ok(mut reader) = reader else { return };
    let channels = reader.header().labels.len();
    while let Ok(Some(row)) = reader.next_row() {
        assert_eq!(row.slot.channels(), channels);
        assert!(row.power.is_empty() || row.power.len() == channels);
        assert_eq!(row.slot.jammed.overlap(&row.slot.observed), row.slot.jammed.len());
    }
}
