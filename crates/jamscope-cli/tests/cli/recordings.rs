//! Other people's recordings, from the folder that `JAMSCOPE_RECORDINGS` names.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;

use crate::{Scratch, assert_has, column, share};

fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("JAMSCOPE_RECORDINGS").expect("JAMSCOPE_RECORDINGS is set");
    PathBuf::from(folder).join(name)
}

/// What `recognize` prints for a recording.
fn recognize(scratch: &Scratch, name: &str, flags: &str) -> String {
    std::fs::copy(path(name), scratch.path("input.csv")).unwrap();
    let printed = scratch.run(&format!("recognize input.csv {flags}"));
    std::fs::remove_file(scratch.path("input.csv")).unwrap();
    printed
}

#[test]
#[ignore = "needs JAMSCOPE_RECORDINGS"]
fn both_models_name_other_peoples_traces() {
    let scratch = Scratch::new();
    scratch.run("train --encoding paper --users 1 --switch-every 45 -o m.safetensors");
    for flags in ["--format csv --model m.safetensors", "--format csv"] {
        for (name, policy, floor) in [
            ("ath10k-trace.csv", "combat", 0.8),
            ("rfrl-follower.csv", "delayed-reactive", 0.95),
            ("rfrl-random.csv", "random", 0.95),
        ] {
            let found = share(&column(&recognize(&scratch, name, flags), 1), policy);
            println!("{name} {flags}: {found:.3} {policy}");
            assert!(found >= floor);
        }
    }
}

#[test]
#[ignore = "needs JAMSCOPE_RECORDINGS"]
fn ordinary_captures_raise_no_event() {
    let scratch = Scratch::new();
    for (name, extent) in [
        ("insectt-ble-only.csv", "623 slots"),
        ("rtl_power-80M-1G.csv", "7 slots"),
        ("rtl_power-fm-station.csv", "299 slots"),
        ("rtl_power-fm-fading.csv", "299 slots"),
        ("tinysa-dab.csv", "123 slots"),
    ] {
        assert_has(
            &recognize(&scratch, name, "--format summary"),
            &["No jammer was found.", extent],
        );
    }
    assert_has(&recognize(&scratch, "tinysa-dab.csv", "--format events"), &[r#""steady":true"#]);
}

#[test]
#[ignore = "needs JAMSCOPE_RECORDINGS"]
fn fading_stations_raise_no_event() {
    let scratch = Scratch::new();
    let unpacked = Command::new("gzip").arg("-dc").arg(path("tinysa-fm-band.csv.gz")).output();
    scratch.write("fm.csv", unpacked.unwrap().stdout);
    assert_has(&scratch.run("recognize fm.csv"), &["No jammer was found.", "600 slots"]);
}

/// Checks that a recording has jammers, that all have this policy, and when the first starts.
#[track_caller]
fn assert_jammed(name: &str, policy: &str, first_start: RangeInclusive<u64>) {
    let scratch = Scratch::new();
    std::fs::copy(path(name), scratch.path("input.csv")).unwrap();
    let ends = scratch.events("input.csv", "end");
    let start = ends.iter().filter_map(|end| end["start"].as_u64()).min();
    assert!(start.is_some_and(|start| first_start.contains(&start)), "{name}: {ends:?}");
    assert!(ends.iter().all(|end| end["policy"] == policy), "{name}: {ends:?}");
}

#[test]
#[ignore = "needs JAMSCOPE_RECORDINGS"]
fn real_jammers_are_named_without_flags() {
    // The first moves at slot 10, and the second's interferers are switched on at slot 46.
    assert_jammed("ath10k-power.csv", "combat", 0..=10);
    assert_jammed("insectt-two-interferers.csv", "sweeping", 46..=60);
}

#[test]
#[ignore = "needs JAMSCOPE_RECORDINGS"]
fn a_real_carrier_that_steps_from_the_first_sweep_is_sweeping() {
    assert_jammed("tinysa-stepping-carrier.csv", "sweeping", 0..=16);
}
