//! The real program, in a scratch folder.

mod commands;
mod failures;
#[cfg(target_os = "linux")]
mod limits;
mod recordings;

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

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

    /// Standard output of a run that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }
}

/// One column of CSV, without its header.
fn column(csv: &str, index: usize) -> Vec<&str> {
    csv.lines().skip(1).map(|line| line.split(',').nth(index).unwrap()).collect()
}

fn share(verdicts: &[&str], policy: &str) -> f64 {
    verdicts.iter().filter(|&&verdict| verdict == policy).count() as f64 / verdicts.len() as f64
}
