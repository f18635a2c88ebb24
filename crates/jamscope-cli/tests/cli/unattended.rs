//! Runs that end by a signal, a closed pipe or a bad line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::tables::{capture, spot};
use crate::{Scratch, assert_has};

const EVERY_FILE: &str = "--plot p.svg --report r.html --save-baseline usual.json";

/// The program at work, with all three of its streams piped.
struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Running {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        let mut command = scratch.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Writes to its input, which stays open.
    fn feed(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn wait_for(&mut self, piece: &str) {
        assert!((&mut self.output).lines().any(|line| line.unwrap().contains(piece)), "{piece}");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The rest of what it prints, once it has ended with this status.
    #[track_caller]
    fn rest(mut self, status: i32) -> String {
        let mut printed = String::new();
        self.output.read_to_string(&mut printed).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut printed).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{printed}");
        printed
    }
}

fn make_fifo(scratch: &Scratch, name: &str) {
    assert!(Command::new("mkfifo").arg(scratch.path(name)).status().unwrap().success());
}

#[track_caller]
fn assert_files_cover(scratch: &Scratch, extent: &str) {
    assert_has(&scratch.text("r.html"), &[extent]);
    assert_has(&scratch.text("p.svg"), &["constant (combat)"]);
    assert_has(&scratch.text("usual.json"), &["jamscope_profile"]);
}

#[test]
fn a_signal_on_an_idle_pipe_loses_nothing_but_a_half_written_line() {
    for signal in ["INT", "TERM"] {
        let scratch = Scratch::new();
        let mut running =
            Running::start(&scratch, &format!("recognize - --fail-on-jammer {EVERY_FILE}"));
        // The line has all its cells, and the last is cut from -90.
        running.feed(&format!("{}2026-01-01T10:03:20{},-9", capture(), ",-90".repeat(15)));
        running.wait_for("begins  constant (combat)");
        running.signal(signal);
        assert_has(&running.rest(3), &["still on at the end", "200 slots", "\ncombat "]);
        assert_files_cover(&scratch, "200 slots");
    }
}

#[test]
fn events_come_while_the_jammer_is_on_and_a_signal_ends_them_as_open() {
    let scratch = Scratch::new();
    let mut running = Running::start(&scratch, "recognize - --format events");
    running.feed(&capture());
    running.wait_for(r#""start":100,"#);
    running.signal("INT");
    assert_has(&running.rest(0), &[r#""end":199,"end_time":"2026-01-01T10:03:19","open":true"#]);
}

#[test]
fn advise_on_a_fifo_gives_its_advice_at_a_signal() {
    let scratch = Scratch::new();
    make_fifo(&scratch, "radio");
    let mut running = Running::start(&scratch, "advise radio --save-baseline usual.json");
    let mut radio = File::create(scratch.path("radio")).unwrap();
    // The outage before the last row gives a note, which shows that every row has been read.
    writeln!(radio, "{}2026-01-01T11:00:00{}", spot(), ",-90".repeat(16)).unwrap();
    let mut note = String::new();
    BufReader::new(running.child.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    running.signal("TERM");
    assert_has(&running.rest(0), &["After slot 300 the verdict is", "use next"]);
    assert_has(&scratch.text("usual.json"), &["jamscope_profile"]);
}

#[test]
fn a_signal_before_any_slot_is_a_failure() {
    let scratch = Scratch::new();
    make_fifo(&scratch, "radio");
    let running = Running::start(&scratch, "recognize radio");
    let _silent_radio = File::create(scratch.path("radio")).unwrap();
    running.signal("INT");
    assert_has(&running.rest(1), &["radio: a signal came before any slot could be read"]);
}

#[test]
fn a_signal_stops_a_stored_file_too() {
    let scratch = Scratch::new();
    scratch.run("simulate --slots 100000 -o t.npy");
    let mut running = Running::start(&scratch, "recognize t.npy --format jsonl --report r.html");
    running.wait_for("slot");
    running.signal("INT");
    let slots = 1 + running.rest(0).lines().count();
    assert!(slots < 100_000);
    assert_has(&scratch.text("r.html"), &[&format!("has {slots} slots")]);
}

#[test]
fn a_second_signal_ends_a_run_that_cannot_wind_up() {
    let scratch = Scratch::new();
    make_fifo(&scratch, "unread.html");
    let mut running = Running::start(&scratch, "recognize - --report unread.html");
    running.feed(&capture());
    running.wait_for("begins");
    running.signal("INT");
    running.wait_for("verdict");
    running.signal("INT");
    running.rest(130);
}

#[test]
fn a_closed_pipe_does_not_lose_the_files() {
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    for format in ["summary", "events", "csv"] {
        let scratch = Scratch::new();
        scratch.write("p.csv", spot());
        let mut command =
            scratch.command(&format!("recognize p.csv --format {format} {EVERY_FILE}"));
        let output = command.stdout(closed.try_clone().unwrap()).output().unwrap();
        assert!(
            output.status.success()
                && !String::from_utf8_lossy(&output.stderr).contains("jamscope")
        );
        assert_files_cover(&scratch, "300 slots");
    }
}

#[test]
fn a_closed_pipe_ends_a_live_run_with_its_files() {
    let scratch = Scratch::new();
    let Running { mut child, output } =
        Running::start(&scratch, &format!("recognize - {EVERY_FILE}"));
    drop(output);
    let mut input = child.stdin.take().unwrap();
    input.write_all(spot().as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_files_cover(&scratch, "One jammer was found.");
}

#[test]
fn a_bad_line_on_a_live_input_fails_after_everything_is_saved() {
    let scratch = Scratch::new();
    let mut running = Running::start(&scratch, &format!("recognize - {EVERY_FILE}"));
    running.feed(&(capture() + "2026-01-01T10:03:20,-90\n"));
    assert_has(&running.rest(1), &["still on at the end", "standard input: line 202: the row has"]);
    assert_files_cover(&scratch, "200 slots");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_redirected_to_the_input_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    let mut command = scratch.command("recognize - --save-baseline p.csv");
    let output = command.stdin(File::open(scratch.path("p.csv")).unwrap()).output().unwrap();
    assert!(!output.status.success() && scratch.text("p.csv") == spot());
}
