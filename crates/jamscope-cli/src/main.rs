//! The `jamscope` command.

mod advise;
mod args;
mod defend;
mod encode;
mod evaluate;
mod export;
mod output;
mod recognize;
mod simulate;
mod summary;
mod train;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Names a jammer's policy, slot by slot, and picks channels that evade it.
#[derive(Parser)]
#[command(name = "jamscope", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The most threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Global")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a simulated trace
    Simulate(simulate::Args),
    /// Train a model on a scenario or on labelled traces
    Train(train::Args),
    /// Name the jammer's policy in a trace, a power table or a sweep log
    Recognize(recognize::Args),
    /// Score a model on a scenario or on labelled traces
    Evaluate(evaluate::Args),
    /// Compare ways of choosing channels against a simulated jammer
    Defend(defend::Args),
    /// Say which channels to use and to avoid after a recording
    Advise(advise::Args),
    /// Write a model's input features for a file, to go with its exported graph
    Encode(encode::Args),
    /// Write a model as ONNX
    Export(export::Args),
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("jamscope: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match cli.command {
        Command::Simulate(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Recognize(args) => args.run(),
        Command::Evaluate(args) => args.run(),
        Command::Defend(args) => args.run(),
        Command::Advise(args) => args.run(),
        Command::Encode(args) => args.run(),
        Command::Export(args) => args.run(),
    }
}

/// Whether whoever was reading the output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let of_file = match error.downcast_ref().map(|error: &jamscope::io::Error| &*error.cause) {
        Some(jamscope::io::Cause::Io(error)) => Some(error),
        _ => None,
    };
    let cause = error.downcast_ref::<std::io::Error>().or(of_file);
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
