//! `simulate` writes a band as a sweep log.

use std::fs;
use std::process::Command;

/// What `simulate` writes for a scenario, or its message if it fails.
fn simulate(scenario: &str, flags: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_jamscope"))
        .args(["simulate", "--scenario", "s.toml", "--slots", "50", "-o", "out.csv"])
        .args(flags)
        .current_dir(&folder)
        .output()
        .unwrap();
    fs::read_to_string(folder.path().join("out.csv"))
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The cells of a line that follow its first `skipped`, and whether each is above `limit`.
fn above(line: &str, skipped: usize, limit: f32) -> Vec<bool> {
    let cells = line.split(',').skip(skipped).take(12);
    cells.map(|cell| cell.trim().parse::<f32>().unwrap() > limit).collect()
}

#[test]
fn the_log_shows_the_jammer_of_the_trace_with_the_same_seed() {
    let trace = simulate("", &[]).unwrap();
    let jammed: Vec<_> = trace.lines().skip(1).map(|row| above(row, 13, 0.5)).collect();
    for log in [simulate("[band]", &[]), simulate("", &["--band-preset", "quiet"])] {
        let loud: Vec<_> = log.unwrap().lines().map(|line| above(line, 6, -32.0)).collect();
        assert_eq!(loud, jammed);
    }
}

#[test]
fn the_receiver_hears_users_that_a_trace_would_hide() {
    let scenario = "policies = [{ name = 'idle' }]\ntraffic.hidden = true\nband.users_db = 20";
    let log = simulate(scenario, &[]).unwrap();
    let loud = log.lines().flat_map(|line| above(line, 6, -32.0)).filter(|&loud| loud);
    assert_eq!(loud.count(), 2 * 50);
}

#[test]
fn a_band_cannot_be_written_as_a_matrix() {
    let refusal = simulate("[band]", &["--matrix"]).unwrap_err();
    assert!(refusal.contains("a band is written as a sweep log"), "{refusal}");
}
