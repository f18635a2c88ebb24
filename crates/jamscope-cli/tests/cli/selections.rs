//! `--from` and `--to`.

use std::io::Write;
use std::process::Stdio;

use crate::tables::spot;
use crate::{Scratch, column};

/// The first and the last slot that `recognize` reads.
fn ends(scratch: &Scratch, arguments: &str) -> [u64; 2] {
    let csv = scratch.run(&format!("recognize {arguments} --format csv"));
    let slots = column(&csv, 0);
    [slots[0], slots[slots.len() - 1]].map(|slot| slot.parse().unwrap())
}

#[test]
fn a_part_is_named_by_slot_date_or_time_of_day() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    scratch.write("schedule.csv", "slot,channel\n0,11\n70,12\n299,13\n");
    scratch.run("simulate --slots 300 -o t.csv");
    for (arguments, expected) in [
        ("t.csv --from 60 --to 120", [60, 120]),
        ("p.csv --from 60 --to 120 --schedule schedule.csv", [60, 120]),
        ("p.csv --from 10:01 --to 10:02:00", [60, 120]),
        ("p.csv --from 2026-01-01T10:01:00", [60, 299]),
        ("p.csv --from 09:30 --to 120", [0, 120]),
    ] {
        assert_eq!(ends(&scratch, arguments), expected, "{arguments}");
    }
}

#[test]
fn a_time_of_day_follows_the_logs_own_clock_past_midnight() {
    let scratch = Scratch::new();
    let times = ["01T22:00", "01T23:00", "02T00:00", "02T01:00", "02T02:00"];
    for offset in ["", "+02:00", "-05:00"] {
        let rows = times.map(|time| format!("2026-01-{time}:00{offset},0,0\n"));
        scratch.write("t.csv", format!("time,jammer_1,jammer_2\n{}", rows.concat()));
        assert_eq!(ends(&scratch, "t.csv --from 23:00 --to 01:00"), [1, 3], "{offset}");
        assert_eq!(ends(&scratch, "t.csv --from 00:30"), [3, 4], "{offset}");
    }
}

#[test]
fn reading_stops_at_the_last_slot_though_the_pipe_stays_open() {
    let scratch = Scratch::new();
    let mut command = scratch.command("recognize - --to 299");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(spot().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("300 slots"));
}
