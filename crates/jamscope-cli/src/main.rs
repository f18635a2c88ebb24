//! The `jamscope` command.

mod advise;
mod args;
mod baseline;
mod defend;
mod encode;
mod evaluate;
mod export;
mod feed;
mod input;
mod interrupt;
mod notes;
mod output;
mod recognize;
mod simulate;
mod train;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use jamscope_eval::wording::harmless;

use crate::output::is_closed_pipe;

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
    /// Write a simulated trace or sweep log
    Simulate(simulate::Args),
    /// Train a model on a scenario or on labelled traces
    Train(train::Args),
    /// Find each jammer and name its policy, in a trace, a power table or a sweep log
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
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let lines: Vec<_> = format!("{error:#}").lines().map(harmless).collect();
            eprintln!("jamscope: {}", lines.join("\n"));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match cli.command {
        Command::Simulate(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Recognize(args) => return args.run(),
        Command::Evaluate(args) => args.run(),
        Command::Defend(args) => args.run(),
        Command::Advise(args) => args.run(),
        Command::Encode(args) => args.run(),
        Command::Export(args) => args.run(),
    }?;
    Ok(ExitCode::SUCCESS)
}
