//! `recognize --format events`, and notes in every format.

use serde_json::{Value, json};

use crate::tables::{FLOOR, capture, spot, table};
use crate::{Scratch, assert_has, column};

#[track_caller]
fn assert_fields(event: &Value, expected: &Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&event[name], value, "{name} of {event}");
    }
}

#[test]
fn a_jammer_begins_and_ends_beside_a_usual_carrier() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    let [begin] = scratch.events("p.csv", "begin").try_into().unwrap();
    assert_fields(&begin, &json!({"id": 1, "start": 100, "policy": "combat", "end": null}));
    assert!((100..130).contains(&begin["slot"].as_u64().unwrap()), "{begin}");

    let [end] = scratch.events("p.csv", "end").try_into().unwrap();
    let expected = json!({
        "id": 1, "start": 100, "end": 199, "open": false, "low": 15.0, "high": 17.0,
        "start_time": "2026-01-01T10:01:40", "end_time": "2026-01-01T10:03:19",
        "level": -65.0, "above_usual": 25.0, "duty": 1.0, "evidence": "steady on 15 to 17",
    });
    assert_fields(&end, &expected);

    let [usual] = scratch.events("p.csv", "usual").try_into().unwrap();
    assert_fields(&usual, &json!({"low": 24.0, "high": 24.0, "level": -50.0, "steady": true}));
}

#[test]
fn a_sweep_in_a_log_is_given_in_megahertz_and_seconds() {
    let scratch = Scratch::new();
    let as_sweep = |row: &str| {
        let (time, powers) = row.split_once(',').unwrap();
        format!("{},868000000,869600000,100000,1,{powers}\n", time.replace('T', ","))
    };
    scratch.write("log.csv", capture().lines().skip(1).take(100).map(as_sweep).collect::<String>());
    let [end] = scratch.events("log.csv", "end").try_into().unwrap();
    let expected = json!({
        "policy": "sweeping", "low": 867.95, "high": 869.55, "open": true,
        "sweep_rate": 0.2, "period": 8.0, "period_seconds": 8.0,
    });
    assert_fields(&end, &expected);
}

#[test]
fn a_trace_keeps_its_own_slot_numbers_and_counts_channels_that_have_names() {
    let scratch = Scratch::new();
    let rows: Vec<_> = (500..600).map(|slot| format!("{slot},0,1,1,0,0,0\n")).collect();
    let header = "slot,jammer_a,jammer_b,jammer_c,jammer_d,jammer_e,jammer_f\n";
    scratch.write("t.csv", header.to_owned() + &rows.concat());
    let [end] = scratch.events("t.csv", "end").try_into().unwrap();
    let expected =
        json!({"start": 500, "end": 599, "low": 2.0, "high": 3.0, "level": null, "time": null});
    assert_fields(&end, &expected);
}

#[test]
fn notes_reach_every_format() {
    let scratch = Scratch::new();
    let unread = table(200, |_, label| if label == 13 { f32::NAN } else { FLOOR });
    let lines: Vec<_> = unread.lines().collect();
    scratch.write("p.csv", [&lines[..61], &lines[121..]].concat().join("\n"));

    let notes = scratch.events("p.csv", "note");
    let of_kind = |kind| notes.iter().find(|note| note["kind"] == kind).unwrap();
    assert_fields(
        of_kind("outage"),
        &json!({"start": 59, "end": 60, "end_time": "2026-01-01T10:02:00"}),
    );
    assert_fields(of_kind("unread-channels"), &json!({"channels": [13.0]}));
    assert_eq!(scratch.notes("recognize p.csv --format events"), "");
    for command in ["recognize", "advise"] {
        for format in ["summary", "csv", "jsonl"] {
            let notes = scratch.notes(&format!("{command} p.csv --format {format}"));
            assert_has(&notes, &["note: Nothing was recorded for 61 s", "Unread: 13."]);
        }
    }
}

#[test]
fn skipped_lines_get_a_note() {
    let scratch = Scratch::new();
    scratch.run("simulate --band-preset quiet --slots 30 -o log.csv");
    scratch.write("log.csv", scratch.text("log.csv") + "30 total sweeps completed\n");
    assert!(scratch.events("log.csv", "note").iter().any(|note| note["kind"] == "skipped-lines"));
    assert_has(&scratch.notes("encode log.csv -o x.npy"), &["whole rows of a sweep: 1."]);
}

#[test]
fn the_time_is_the_last_column_of_a_recording_that_has_one() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    scratch.run("simulate --slots 5 -o t.csv");
    for (command, last, place) in [("recognize", "idle", 8), ("advise", "reason", 7)] {
        let header = |name| {
            let csv = scratch.run(&format!("{command} {name} --format csv"));
            csv.lines().next().unwrap().to_owned()
        };
        assert!(header("t.csv").ends_with(last));
        assert_eq!(header("p.csv"), header("t.csv") + ",time");
        let csv = scratch.run(&format!("{command} p.csv --format csv"));
        assert_eq!(column(&csv, place)[61], "2026-01-01T10:01:01");
        assert_eq!([column(&csv, 1)[61], column(&csv, 1)[161]], ["standing", "combat"]);
    }
}

#[test]
fn a_script_learns_of_a_jammer_from_the_status() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    for (flags, status) in
        [("--fail-on-jammer", 3), ("--fail-on-jammer --to 99", 0), ("--to 299", 0)]
    {
        let output = scratch.command(&format!("recognize p.csv {flags}")).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{flags}");
    }
}

#[test]
fn a_dead_receiver_gets_no_advice() {
    let scratch = Scratch::new();
    scratch.write("dead.csv", table(30, |_, _| f32::NEG_INFINITY));
    scratch.write("died.csv", table(90, |t, _| if t < 60 { FLOOR } else { f32::NAN }));
    for name in ["dead.csv", "died.csv"] {
        let summary = scratch.run(&format!("advise {name}"));
        assert_has(&summary, &["the verdict is unknown: there is no usable reading"]);
        assert!(!summary.contains("use next"), "{summary}");
        let lines = scratch.run(&format!("advise {name} --format jsonl"));
        let last = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        assert_fields(&last, &json!({"policy": "unknown", "use": [], "map": []}));
    }
    assert_has(&scratch.run("recognize dead.csv"), &["cannot tell whether there was a jammer"]);
}
