//! A simulated capture in the form that `rtl_power` writes, for trying jamscope without a radio.
//!
//! The band is a busy one at 868 MHz. A sweeping jammer visits it, and later a constant one.

use std::io::{BufWriter, stdout};
use std::num::NonZeroUsize;
use std::ops::Range;

use clap::Parser;
use jamscope::ChannelPlan;
use jamscope::io::SweepWriter;
use jamscope::sim::band::Preset;
use jamscope::sim::{ChannelSet, MAX_CHANNELS, Receiver, Seed};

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

const CHANNEL_HZ: f64 = 200e3;
/// A receiver covers a wide band in slices of this many channels, and writes a line for each.
const LINE_CHANNELS: usize = 12;

/// The channels that are jammed in a slot. The story repeats every 500 slots.
fn jammed_channels(slot: usize, channels: usize) -> Range<usize> {
    let three_from = |first| first..first + 3;
    match slot % 500 {
        sweeping @ 150..250 => three_from((sweeping - 150) % channels),
        330..430 => three_from(channels / 2),
        _ => 0..0,
    }
}

fn main() -> anyhow::Result<()> {
    let Args { channels, bins, slots, seed } = Args::parse();
    ChannelPlan::check_size(channels)?;
    let bins = usize::from(bins);
    let all_bins = channels * bins;
    // With more bins than the receiver can resolve, neighbours share a reading.
    let cells = all_bins.min(MAX_CHANNELS);
    let band = Preset::Srd868.band(cells);
    let mut receiver = Receiver::new(&band, cells, Seed::new(seed))?;

    let out = BufWriter::new(stdout().lock());
    let mut writer = SweepWriter::new(out, band.first_hz, CHANNEL_HZ / bins as f64)?
        .with_bins_per_line(NonZeroUsize::try_from(LINE_CHANNELS * bins)?);
    let no_users = ChannelSet::empty(cells);
    for slot in 0..slots {
        // A sweep that runs off the top of the band comes in at the bottom.
        let Range { start, end } = jammed_channels(slot, channels);
        let jammed = (start * cells / channels..end * cells / channels).map(|cell| cell % cells);
        let db = receiver.measure(&ChannelSet::of(cells, jammed), &no_users);
        let sweep: Vec<_> = (0..all_bins).map(|bin| db[bin * cells / all_bins]).collect();
        writer.write(&sweep)?;
    }
    writer.finish()?;
    Ok(())
}
