//! The frequencies of a recording's bins, and the channels into which they are pooled.

use std::fmt;
use std::ops::Range;

use jamscope_core::{ChannelPlan, Hertz};

use crate::pooling::{DEFAULT_CHANNELS, Pool};
use crate::{Cause, FileOptions, Kind};

/// The Hz that each line of `hackrf_sweep` covers.
pub(crate) const HACKRF_SPAN: f64 = 5e6;

/// The frequencies that one line of a log covers, or one run of columns in a table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Slice {
    pub low: f64,
    pub high: f64,
    pub bins: usize,
    /// Whether bins begin at `low`, as `hackrf_sweep`'s do. The other tools centre the first on it.
    pub edged: bool,
}

impl Slice {
    fn step(&self) -> f64 {
        (self.high - self.low) / self.bins as f64
    }

    fn edges(&self) -> Range<f64> {
        let back = if self.edged { 0.0 } else { self.step() / 2.0 };
        self.low - back..self.high - back
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} to {} in {} bins", Hertz(self.low), Hertz(self.high), self.bins)
    }
}

#[derive(Debug)]
pub(crate) struct SweepPlan {
    /// The stretches of spectrum that are swept.
    ranges: Vec<Range<f64>>,
    step: f64,
    pub channels: ChannelPlan,
}

impl SweepPlan {
    /// Lays channels over the slices, which are distinct, in order of frequency, and not none.
    pub(crate) fn new(slices: &[Slice], options: &FileOptions, kind: Kind) -> Result<Self, Cause> {
        let file = if kind == Kind::Sweep { "log" } else { "table" };
        let mut ranges: Vec<Range<f64>> = Vec::new();
        for edges in slices.iter().map(Slice::edges) {
            match ranges.last_mut() {
                // A gap of one slice is more likely a line gone missing than a part left out.
                Some(last) if edges.start - last.end < 1.5 * (edges.end - edges.start) => {
                    last.end = last.end.max(edges.end)
                }
                _ => ranges.push(edges),
            }
        }
        let step = slices[0].step();
        let whole = ranges[0].start..ranges[ranges.len() - 1].end;
        let band = options.band.clone().unwrap_or(whole.clone());
        let clipped =
            ranges.iter().map(|range| range.start.max(band.start)..range.end.min(band.end));
        let parts: Vec<_> = clipped.filter(|part| part.end - part.start > step / 2.0).collect();
        if parts.is_empty() {
            let [low, high] = [slices[0].low, slices[slices.len() - 1].high].map(Hertz);
            return Err(Cause::Band(format!(
                "the band asked for holds none of the {file}, which covers {low} to {high}"
            )));
        }

        let bins: f64 = parts.iter().map(|part| ((part.end - part.start) / step).round()).sum();
        let width = options.channel_width.unwrap_or(step * (bins / DEFAULT_CHANNELS as f64).ceil());
        if !(width >= 0.999 * step && width.is_finite()) {
            return Err(Cause::Band(format!(
                "a channel of {} is narrower than the {file}'s bins of {}",
                Hertz(width),
                Hertz(step)
            )));
        }
        let mut lows: Vec<f64> = Vec::new();
        for part in parts {
            // A band that was asked for fixes the grid, even where the log does not reach its edge.
            let origin = if options.band.is_some() { band.start } else { part.start };
            let first = ((part.start + 0.51 * step - origin) / width).floor();
            let last = ((part.end - 0.51 * step - origin) / width).floor().max(first);
            let total = lows.len().saturating_add((last - first + 1.0) as usize);
            ChannelPlan::check_size(total)?;
            lows.extend((0..total - lows.len()).map(|i| origin + (first + i as f64) * width));
        }
        lows.dedup();
        Ok(Self { ranges, step, channels: ChannelPlan::of_frequencies(&lows, width)? })
    }

    /// Which of a slice's bins go to which channel, or `None` if it belongs to another plan.
    pub(crate) fn pools(&self, slice: &Slice) -> Option<Vec<Pool>> {
        let edges = slice.edges();
        let step = slice.step();
        let inside =
            |range: &Range<f64>| range.start - step <= edges.start && edges.end <= range.end + step;
        if (step / self.step - 1.0).abs() > 0.01 || !self.ranges.iter().any(inside) {
            return None;
        }
        // The bins whose centres lie below a frequency. One on the edge goes up, however rounded.
        let below = |hz: f64| {
            (((hz - edges.start) / step - 0.501).ceil().max(0.0) as usize).min(slice.bins)
        };
        let pools = self
            .channels
            .frequencies()?
            .iter()
            .enumerate()
            .map(|(channel, span)| Pool { bins: below(span.start)..below(span.end), channel });
        Some(pools.filter(|pool| !pool.bins.is_empty()).collect())
    }
}
