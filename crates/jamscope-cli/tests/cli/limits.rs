//! Input past a limit is refused, and long input streams, under a cap on memory and processor time.

use std::process::{Command, Output};

use crate::Scratch;

/// Runs a shell command, in which `jamscope` may have so many MiB of data and a minute of time.
fn capped(scratch: &Scratch, mebibytes: u32, script: &str) -> Output {
    let limits = format!("ulimit -d {}; ulimit -t 60", mebibytes << 10);
    Command::new("sh")
        .arg("-c")
        .arg(format!(r#"jamscope() ({limits}; exec "$PROGRAM" --threads 1 "$@"); {script}"#))
        .env("PROGRAM", env!("CARGO_BIN_EXE_jamscope"))
        .current_dir(&scratch.0)
        .output()
        .unwrap()
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let scratch = Scratch::new();
    let array = |rows, columns| jamscope::io::npy::header("<f8", rows, columns);
    scratch.write("long.npy", array(u64::MAX, 25));
    scratch.write("wide.npy", array(1, usize::MAX));
    let mut by_column = array(1 << 50, 25);
    let at = by_column.windows(5).position(|word| word == b"False").unwrap();
    by_column[at..at + 5].copy_from_slice(b"True ");
    scratch.write("columns.npy", by_column);
    scratch.write("header.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff");
    scratch.write("header.safetensors", u64::MAX.to_le_bytes());
    scratch.write("log.csv", "2026-01-01, 10:00:00, 0, 9000000000000, 3e12, 1, -1, -1, -1\n");

    for (script, cause) in [
        ("jamscope recognize /dev/zero", "a line is longer than 16 MiB"),
        ("yes | jamscope recognize -", "this is not a trace"),
        (r#"(echo jammer_1,jammer_2; echo '"'; yes) | jamscope recognize -"#, "never closed"),
        ("seq -s, -f jammer_%g 99999 | jamscope recognize -", "1024 channels, not 99999"),
        (
            "seq -s, 100 100098 | jamscope recognize - --channel-width 1M",
            "1024 channels, not 99999",
        ),
        ("jamscope recognize long.npy", "is cut short"),
        ("jamscope recognize columns.npy", "is cut short"),
        ("jamscope recognize wide.npy", "from 2 to 2049 columns"),
        ("jamscope recognize header.npy", "a header of over 64 KiB"),
        ("jamscope recognize log.csv --channel-width 1", "narrower than the log's bins"),
        ("jamscope export --model header.safetensors -o out", "not a model file"),
        ("jamscope export --model /dev/zero -o out", "not a model file"),
        ("jamscope simulate --scenario /dev/zero -o out", "longer than 1 MiB"),
        ("jamscope simulate --channels 99999999999 -o out", "channels must be from 1 to 1024"),
        ("jamscope train --hidden 99999999999 -o out", "hidden units must be from 1 to 2048"),
    ] {
        let output = capped(&scratch, 150, script);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{script}: {output:?}");
    }
}

#[test]
fn a_trace_larger_than_memory_streams() {
    let scratch = Scratch::new();
    // It comes to 60 MB.
    let script = "set -e; jamscope simulate --channels 256 --slots 60000 -o t.csv
        jamscope recognize t.csv; jamscope advise - --format jsonl <t.csv | tail -n 1";
    let output = capped(&scratch, 16, script);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("60000 slots") && printed.contains(r#"{"slot":59999"#), "{output:?}");
}

#[test]
fn a_report_on_a_long_pipe_is_bounded_and_says_what_it_leaves_out() {
    let scratch = Scratch::new();
    scratch.run("simulate --channels 256 --slots 60000 -o t.csv");
    let output = capped(&scratch, 100, "cat t.csv | jamscope recognize - --report r.html");
    assert!(output.status.success(), "{:?}", String::from_utf8_lossy(&output.stderr));
    let page = scratch.text("r.html");
    assert_eq!(page.matches(r#"<td class="policy">"#).count(), 500);
    assert!(page.contains("The 500 longest are listed"));
}

#[test]
fn a_write_that_is_cut_off_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "old");
    assert!(!capped(&scratch, 150, "ulimit -f 8; jamscope simulate -o t.csv").status.success());
    assert_eq!(scratch.read("t.csv"), b"old");
}
