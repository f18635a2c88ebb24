//! Other people's recordings, from the folder that `JAMSCOPE_RECORDINGS` names.

use crate::{Scratch, column, share};

/// What `recognize` prints for a recording.
fn recognize(scratch: &Scratch, name: &str, flags: &str) -> String {
    let folder = std::env::var_os("JAMSCOPE_RECORDINGS").expect("JAMSCOPE_RECORDINGS is set");
    std::fs::copy(std::path::Path::new(&folder).join(name), scratch.path("input.csv")).unwrap();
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
fn real_captures_are_diagnosed_without_flags() {
    let scratch = Scratch::new();
    for (name, slots, rows, policy, floor) in [
        ("insectt-two-interferers.csv", 608, 0..43, "idle", 0.8),
        ("insectt-two-interferers.csv", 608, 100..608, "sweeping", 0.85),
        ("insectt-ble-only.csv", 623, 0..623, "idle", 0.7),
        ("ath10k-power.csv", 80, 0..80, "combat", 0.8),
        ("rtl_power-80M-1G.csv", 7, 2..7, "combat", 1.0),
        ("rtl_power-fm-station.csv", 299, 0..299, "combat", 0.9),
    ] {
        let csv = recognize(&scratch, name, "--format csv");
        let verdicts = column(&csv, 1);
        let found = share(&verdicts[rows], policy);
        println!("{name}: {found:.3} {policy}");
        assert!(
            verdicts.len() == slots
                && found >= floor
                && !verdicts.iter().any(|verdict| verdict.contains("reactive"))
        );
        assert!(!name.starts_with("rtl") || !verdicts.contains(&"sweeping"));
    }
}
