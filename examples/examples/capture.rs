//! A simulated capture in the form that `rtl_power` writes, for trying the readers without a radio.

use std::io::{BufWriter, Write, stdout};

use clap::Parser;
use jamscope::sim::{Params, Scenario, Seed, Simulator};
use rand_distr::{Distribution, Normal};

#[derive(Parser)]
struct Args {
    /// Channels of 200 kHz, from 863 MHz up
    #[arg(long, default_value_t = 32)]
    channels: usize,
    /// Bins in each channel
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    bins: u16,
    /// Sweeps, one a second
    #[arg(long, default_value_t = 500)]
    slots: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

const WORLD: &str = "
    switch_every = 100
    policies = [{ name = 'idle' }, { name = 'sweeping', step = 1 }, { name = 'combat', hold = 50 }]";

fn main() -> anyhow::Result<()> {
    let Args { channels, bins, slots, seed } = Args::parse();
    let scenario = Scenario::new(Params { channels, ..Params::from_toml(WORLD)? })?;
    let mut simulator = Simulator::new(&scenario, Seed::new(seed));
    let mut rng = Seed::new(seed).rng();
    let free = Normal::new(-42.0, 1.5)?;
    let jammed = Normal::new(-22.0, 2.5)?;

    let mut out = BufWriter::new(stdout().lock());
    for t in 0..slots {
        let truth = simulator.step().jammed;
        let clock = format!("{:02}:{:02}:{:02}", (9 + t / 3600) % 24, t / 60 % 60, t % 60);
        // A receiver covers a wide band in slices, and writes a line for each.
        for slice in (0..channels).step_by(12).map(|first| first..channels.min(first + 12)) {
            let [low, high] = [slice.start, slice.end].map(|edge| 863_000_000 + 200_000 * edge);
            write!(out, "2027-01-01, {clock}, {low}, {high}, {:.2}, 64", 2e5 / f64::from(bins))?;
            for channel in slice.flat_map(|channel| (0..bins).map(move |_| channel)) {
                let power = if truth.contains(channel) { jammed } else { free };
                write!(out, ", {:.2}", power.sample(&mut rng))?;
            }
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}
