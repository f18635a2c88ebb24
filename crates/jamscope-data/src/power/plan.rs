//! A sweep log's frequency plan, and the channels into which its bins are pooled.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jamscope_sim::MAX_CHANNELS;

use crate::{Cause, Options};

/// The most channels that pooling makes unasked: the widest band that the built-in model knows.
const DEFAULT_CHANNELS: f64 = 256.0;

/// A frequency, written as the sweep tools take it: `2412000000`, `2412M` or `2.412 GHz`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hertz(pub f64);

impl FromStr for Hertz {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let text = text.trim_end_matches("hz");
        let prefixed = [('k', 1e3), ('m', 1e6), ('g', 1e9)]
            .into_iter()
            .find_map(|(prefix, scale)| Some((text.strip_suffix(prefix)?, scale)));
        let (number, scale) = prefixed.unwrap_or((text, 1.0));
        Ok(Self(number.trim().parse::<f64>()? * scale))
    }
}

impl fmt::Display for Hertz {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} MHz", self.0.round() / 1e6)
    }
}

/// The frequencies that one line covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Slice {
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

/// Bins that go to one channel.
pub(super) type Pool = (Range<usize>, usize);

#[derive(Debug)]
pub(super) struct Plan {
    /// The stretches of spectrum that are swept.
    ranges: Vec<Range<f64>>,
    step: f64,
    /// Each channel's lower edge, ascending.
    lows: Vec<f64>,
    width: f64,
}

impl Plan {
    /// Lays channels over the slices, which are distinct, in order of frequency, and not none.
    pub(super) fn new(slices: &[Slice], options: &Options) -> Result<Self, Cause> {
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
                "the band asked for holds none of the log, which covers {low} to {high}"
            )));
        }

        let bins: f64 = parts.iter().map(|part| ((part.end - part.start) / step).round()).sum();
        let width = options.channel_width.unwrap_or(step * (bins / DEFAULT_CHANNELS).ceil());
        if !(width >= 0.999 * step && width.is_finite()) {
            return Err(Cause::Band(format!(
                "a channel of {} is narrower than the log's bins of {}",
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
            if total > MAX_CHANNELS {
                return Err(Cause::Channels(total));
            }
            lows.extend((0..total - lows.len()).map(|i| origin + (first + i as f64) * width));
        }
        lows.dedup();
        Ok(Self { ranges, step, lows, width })
    }

    pub(super) fn channels(&self) -> impl ExactSizeIterator<Item = Range<f64>> {
        self.lows.iter().map(|&low| low..low + self.width)
    }

    /// The channels' centres in MHz, with the decimals that it takes to tell them apart well.
    pub(super) fn labels(&self) -> Vec<String> {
        let scale = 10_f64.powf((1.0 - (self.width / 1e6).log10()).ceil().max(0.0));
        let centres = self.lows.iter().map(|low| (low + self.width / 2.0) / 1e6);
        centres.map(|centre| ((centre * scale).round() / scale).to_string()).collect()
    }

    /// Which of a slice's bins go to which channel, or `None` if it belongs to another plan.
    pub(super) fn pools(&self, slice: &Slice) -> Option<Vec<Pool>> {
        let (edges, step) = (slice.edges(), slice.step());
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
            .channels()
            .enumerate()
            .map(|(channel, span)| (below(span.start)..below(span.end), channel));
        Some(pools.filter(|(bins, _)| !bins.is_empty()).collect())
    }
}
