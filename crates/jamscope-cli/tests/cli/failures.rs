//! Bad input ends in one message, and leaves every file as it was.

use std::io::Read;
use std::process::Stdio;

use crate::Scratch;
use crate::tables::{spot, table};

#[test]
fn bad_input_gets_one_message_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.run("train --encoding paper --batches 1 -o paper");
    scratch.run("simulate --channels 16 --slots 30 -o wide.csv");
    scratch.write("cut", &scratch.read("paper")[..3000]);
    scratch.write("ragged.csv", "jammer_1,jammer_2\n0,1\n0\n");
    scratch.write("bits.csv", "jammer_1,jammer_2\n0,1\n");
    scratch.write("holes.toml", "sensing.unobserved = 0.5");
    scratch.write("typo.toml", "user = 3");
    scratch.run("simulate --scenario holes.toml -o holes.csv");
    scratch.write("out.npy", "old");
    scratch.write("p.csv", spot());
    scratch.write("narrow.csv", "1,2,3\n-90,-91,-90\n");
    scratch.write("dead.csv", table(30, |_, _| f32::NEG_INFINITY));
    scratch.write("cut.json", r#"{"jamscope_profile":1,"#);
    scratch.write("clock.csv", "time,1,2\n10:00:00,-90,-91\n");
    scratch.write("vague.csv", "time,1,2\n01/02/2027 10:00,-90,-91\n");
    let files = || scratch.0.path().read_dir().unwrap().count();
    let before = files();

    for (arguments, cause) in [
        ("simulate --users 13 -o out.npy", "13 users do not fit on 12 channels"),
        ("simulate --switch-every 0 -o out.npy", "switch_every must be from 1"),
        ("simulate --scenario holes.toml -o out.npy", "out.npy: slot 0 has an unobserved cell"),
        ("simulate --scenario typo.toml -o out.npy", "typo.toml: TOML parse error at line 1"),
        ("simulate -o nowhere/t.csv", "nowhere/t.csv: its folder does not exist"),
        ("train --hidden 100000 -o out.npy", "hidden units must be from 1 to 2048"),
        ("train --device cuda -o out.npy", "CUDA"),
        ("train bits.csv -o out.npy", "bits.csv: no slot is labelled"),
        ("train wide.csv -o ./wide.csv", "would overwrite an input"),
        ("recognize ragged.csv --plot new.png", "ragged.csv: line 3: the row has 1 cells"),
        ("recognize missing.csv", "missing.csv: "),
        ("recognize -", "standard input: there are no slots"),
        ("recognize wide.csv --model cut", "cut: not a model file, or one that was cut short"),
        ("recognize wide.csv --model wide.csv", "wide.csv: not a model file"),
        (
            "recognize wide.csv --model paper",
            "wide.csv: the model is for 12 channels, and the input has 16",
        ),
        ("recognize holes.csv --model paper", "holes.csv: line 2: slot 0 has an unobserved cell"),
        ("recognize wide.csv --threshold 3", "a threshold does not apply to a trace"),
        ("recognize wide.csv --plot new.pdf", "must end in .png or .svg"),
        ("recognize p.csv --baseline p.csv --threshold -70", "cannot go with a baseline file"),
        ("recognize p.csv --baseline missing.json", "jamscope: missing.json: "),
        ("recognize p.csv --baseline cut.json", "cut.json: the profile cannot be read"),
        ("recognize p.csv --baseline wide.csv", "wide.csv: a baseline must be a saved profile"),
        ("recognize p.csv --baseline dead.csv", "dead.csv: there is no usable reading"),
        ("advise p.csv --baseline narrow.csv", "jamscope: narrow.csv: the baseline has 3 channels"),
        ("recognize wide.csv --baseline p.csv", "a baseline does not apply to a trace"),
        ("recognize p.csv --save-baseline p.csv", "would overwrite an input"),
        ("advise p.csv --baseline out.npy --save-baseline out.npy", "would overwrite an input"),
        ("recognize p.csv --report p.csv", "would overwrite an input"),
        ("recognize p.csv --report new --save-baseline new", "two outputs have this name"),
        ("recognize p.csv --save-baseline new --baseline none", "has nothing to save"),
        ("recognize wide.csv --save-baseline new", "needs a recording of power"),
        ("recognize dead.csv --save-baseline out.npy", "there is no usable reading"),
        ("recognize p.csv --ignore 99", "--ignore names 99"),
        ("recognize p.csv --ignore 11-26", "--ignore leaves no channel"),
        ("recognize p.csv --sensitivity 0", "sensitivity must be from"),
        (
            "recognize p.csv --from 900",
            "at least one slot of the recording, which begins at slot 0",
        ),
        ("recognize p.csv --from 50 --to 40", "not from slot 50 to slot 40"),
        ("recognize wide.csv --from 10:00", "times are missing or were not understood"),
        ("recognize vague.csv --to 10:00", "times are missing or were not understood"),
        ("recognize clock.csv --to 2027-01-01", "a recording without dates"),
        ("evaluate bits.csv", "bits.csv: no slot is labelled"),
        ("encode ragged.csv -o out.npy", "ragged.csv: line 3"),
        ("export --model paper -o paper", "would overwrite an input"),
        ("defend --users 10 --decoys 3", "10 users and 3 decoys do not fit on the 12 channels"),
        ("advise wide.csv --allow 3,99", "--allow names 99"),
        (
            "advise wide.csv --allow 1-3 --min-channels 4",
            "at least 4 channels cannot be made from the 3",
        ),
    ] {
        let output = scratch.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            (output.status.code(), message.matches("jamscope: ").count()),
            (Some(1), 1),
            "{arguments}: {message}"
        );
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!((files(), scratch.read("out.npy")), (before, b"old".to_vec()), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new();
    scratch.run("simulate --slots 100000 --switch-every 20 -o t.npy");
    for format in ["summary", "csv", "jsonl"] {
        let mut child = scratch
            .command(&format!("recognize t.npy --format {format}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
