//! The real program, in a scratch folder.

mod baselines;
mod commands;
mod events;
mod failures;
#[cfg(target_os = "linux")]
mod limits;
mod pictures;
mod recordings;
mod selections;
mod summaries;
mod tables;
#[cfg(unix)]
mod unattended;

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The program, with its arguments split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jamscope"));
        command.args(arguments.split(' ')).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// A run that must succeed.
    #[track_caller]
    fn succeed(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    /// Standard output of such a run.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.succeed(arguments).stdout).unwrap()
    }

    /// Standard error of such a run, with its lines joined.
    #[track_caller]
    fn notes(&self, arguments: &str) -> String {
        let notes = String::from_utf8(self.succeed(arguments).stderr).unwrap();
        notes.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The events of one kind that `recognize` prints for these arguments.
    #[track_caller]
    fn events(&self, arguments: &str, kind: &str) -> Vec<Value> {
        let lines = self.run(&format!("recognize {arguments} --format events"));
        let events = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["event"] == kind).collect()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece:?} is not in:\n{text:.4000}");
    }
}

/// One column of CSV, without its header.
fn column(csv: &str, index: usize) -> Vec<&str> {
    csv.lines().skip(1).map(|line| line.split(',').nth(index).unwrap()).collect()
}

fn share(verdicts: &[&str], policy: &str) -> f64 {
    verdicts.iter().filter(|&&verdict| verdict == policy).count() as f64 / verdicts.len() as f64
}
