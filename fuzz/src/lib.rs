//! What the readers' fuzz targets share.

use jamscope::data::{Error, Kind, Options, Reader};
use jamscope::{Episodes, Model, Recognizer};

/// Options that vary with the input's length, so that a seed can be a plain file.
pub fn options(bytes: &[u8], kind: Kind) -> Options {
    let bit = |place: usize| bytes.len() >> place & 1 == 1;
    let (power, sweep) = (matches!(kind, Kind::Power | Kind::Sweep), kind == Kind::Sweep);
    Options {
        kind: bit(0).then_some(kind),
        threshold: (power && bit(1)).then_some(-50.0),
        band: (sweep && bit(2)).then_some(100e6..103e6),
        channel_width: (sweep && bit(3)).then_some(2e6),
        schedule: None,
    }
}

/// Takes a file all the way to episodes. It may be refused, but whatever is read must be sound.
pub fn diagnose(reader: Result<Reader, Error>) {
    let Ok(mut reader) = reader else { return };
    let (model, channels) = (Model::builtin(), reader.header().labels.len());
    let mut episodes = Episodes::new(model.classes(), channels);
    let _refused = Recognizer::read(model, &mut reader, |row, verdict| {
        assert_eq!(row.slot.channels(), channels);
        assert_eq!(row.slot.jammed.overlap(&row.slot.observed), row.slot.jammed.len());
        assert!((verdict.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        episodes.push(row, verdict);
        Ok::<_, jamscope::Error>(())
    });
    episodes.finish();
}
