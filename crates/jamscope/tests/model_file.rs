//! Model files: those that must always open, and those that must not.

use std::path::Path;

use jamscope::data::{Options, Reader};
use jamscope::kernel::Part;
use jamscope::{Error, Model, Recognizer};

const PAPER: &[u8] = include_bytes!("fixtures/format-1/paper.safetensors");

/// The paper fixture, with one piece of its header swapped for another as long.
fn edited(old: &str, new: &str) -> Result<Model, Error> {
    let at = PAPER.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
    Model::from_bytes(&[&PAPER[..at], new.as_bytes(), &PAPER[at + old.len()..]].concat())
}

/// The fixtures are never rewritten: they stand for what users have stored.
#[test]
fn stored_models_and_traces_give_their_stored_verdicts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    for (encoding, trace) in
        ["paper", "relational"].into_iter().flat_map(|e| [(e, "trace.csv"), (e, "trace.npy")])
    {
        let model = Model::load(folder.join(format!("{encoding}.safetensors"))).unwrap();
        let expected = std::fs::read_to_string(folder.join(format!("{encoding}.csv"))).unwrap();
        let mut lines = expected.lines().skip(1);
        let mut reader = Reader::open(folder.join(trace), &Options::default()).unwrap();
        Recognizer::read(&model, &mut reader, |_, verdict| {
            let stored: Vec<f32> =
                lines.next().unwrap().split(',').skip(2).map(|p| p.parse().unwrap()).collect();
            assert_eq!(stored.len(), verdict.probabilities.len());
            assert!(stored.iter().zip(verdict.probabilities).all(|(a, b)| (a - b).abs() < 1e-4));
            Ok::<_, Error>(())
        })
        .unwrap();
        assert_eq!(lines.next(), None);
    }
}

#[test]
fn a_model_survives_saving_whole() {
    let model = Model::from_bytes(PAPER).unwrap();
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("copy")).unwrap();
    let copy = Model::load(folder.path().join("copy")).unwrap();
    assert_eq!(
        (copy.weights(), copy.classes(), copy.memory(), copy.training()),
        (model.weights(), model.classes(), model.memory(), model.training())
    );
    assert_eq!(copy.training()["recipe"]["encoding"], "paper");
}

#[test]
fn the_built_in_model_is_small_and_knows_six_classes() {
    assert!(Model::builtin().to_bytes().len() < 200_000);
    assert_eq!(Model::builtin().classes(), jamscope::sim::policy::NAMES);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    assert!(
        (0..PAPER.len())
            .all(|len| matches!(Model::from_bytes(&PAPER[..len]), Err(Error::NotSafetensors(_))))
    );
}

#[test]
fn foreign_later_and_malformed_models_are_refused_by_name() {
    for (old, new, cause) in [
        ("\"jamscope\"", "\"anything\"", "not a jamscope model"),
        (
            "format_version\\\":1",
            "format_version\\\":2",
            "format version 2, and this release reads version 1",
        ),
        (
            "encoding_version\\\":1",
            "encoding_version\\\":7",
            "does not have version 7 of the paper encoding",
        ),
        ("encoding\\\":\\\"paper", "encoding\\\":\\\"later", "there is no encoding \"later\""),
        ("window\\\":20", "window\\\": 0", "slots in a window must be from 1"),
        ("[24,24]", "[12,48]", "gru.input is F32 [12, 48], not F32 [12, 24]"),
        ("head.bias", "head.bins", "head.bias"),
        ("combat", "random", "\"random\" is reserved or repeated"),
    ] {
        let message = edited(old, new).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let weight = Model::from_bytes(PAPER).unwrap().weights().part(Part::Head)[0].to_le_bytes();
    let at = PAPER.windows(4).position(|bytes| bytes == weight).unwrap();
    for (value, cause) in [(f32::NAN, "is not finite"), (f32::MIN, "is larger than 1e9")] {
        let broken = [&PAPER[..at], &value.to_le_bytes(), &PAPER[at + 4..]].concat();
        assert!(Model::from_bytes(&broken).unwrap_err().to_string().ends_with(cause));
    }
}

#[test]
fn a_paper_model_refuses_another_band() {
    let refusal = Recognizer::new(&Model::from_bytes(PAPER).unwrap(), 16).unwrap_err();
    assert_eq!(refusal.to_string(), "the model is for 12 channels, and the input has 16");
}
