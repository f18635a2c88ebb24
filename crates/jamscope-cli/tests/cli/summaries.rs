//! What `recognize` prints for people.

use crate::tables::{FLOOR, capture, spot, table};
use crate::{Scratch, assert_has};

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_summary_speaks_in_the_recordings_own_terms() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    let summary = scratch.run("recognize p.csv");
    assert_has(
        &words(&summary),
        &[
            "100 199 constant (combat)",
            "15 to 17 -65.0 dB 25.0 dB 100% steady on 15 to 17; from 2026-01-01T10:01:40 to 10:03:19",
            "One jammer was found. Read a power table: 300 slots, 16 channels (11 to 26).",
            "standing 24 -50.0 dB 100%",
        ],
    );
    assert_eq!(summary.lines().filter(|line| line.starts_with("combat")).count(), 1);
    assert!(summary.lines().all(|line| line.len() <= 100), "{summary}");
    assert!(!summary.contains("begins") && !summary.contains("threshold"), "{summary}");
    assert!(scratch.run("recognize p.csv --to 99").starts_with("No jammer was found.\n"));
    assert_has(&scratch.run("recognize p.csv --threshold -70"), &["threshold of -70.0 dB"]);
}

#[test]
fn notes_warn_of_what_may_mislead() {
    let scratch = Scratch::new();
    scratch.write("c.csv", capture());
    scratch.write("half.csv", "slot,channel\n0,11\n99,12\n");
    scratch.write("gaps.csv", "slot,jammer_1\n0,0\n1,0\n5,0\n");
    scratch.write("fallen.csv", table(200, |t, _| if t < 100 { -60.0 } else { FLOOR }));
    for (arguments, note) in [
        ("c.csv", "reactive policies could not be checked"),
        ("c.csv --threshold -50", "nothing stands out from the floor"),
        ("c.csv --to 4", "too short to judge"),
        ("c.csv --schedule half.csv", "covers only part"),
        ("gaps.csv", "numbers have gaps"),
        ("fallen.csv", "The whole band fell by 30 dB at slot 100"),
    ] {
        assert_has(&scratch.notes(&format!("recognize {arguments}")), &[note]);
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let scratch = Scratch::new();
    let rows = "\u{1b}[2J9,1,0,0\n".repeat(60);
    scratch.write("t.csv", format!("time,jammer_\u{1b}[31m,jammer_b,jammer_c\n{rows}"));
    for arguments in ["recognize t.csv", "advise t.csv", "advise t.csv --allow \u{1b}[32m"] {
        let output = scratch.command(arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains(r"\u{1b}[3") && !printed.contains('\u{1b}'), "{printed:?}");
    }
}
