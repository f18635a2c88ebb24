//! The channels into which a power table's columns are merged.

use jamscope_core::ChannelPlan;

use crate::pooling::{DEFAULT_CHANNELS, Pool};
use crate::sweep_plan::{Slice, SweepPlan};
use crate::{Cause, FileOptions, Kind};

/// Whole labels that begin below this are channel numbers. Those of IEEE 802.15.4 begin at 11, and
/// those of Wi-Fi at 1 or 36.
const LOWEST_WHOLE_MHZ: f64 = 50.0;
/// Labels that reach this are in Hz, since in MHz it would be 300 GHz.
const LOWEST_HZ: f64 = 3e5;

/// A table's channels, and the columns of each.
pub(crate) struct TablePlan {
    pub channels: ChannelPlan,
    /// `None` if each column is a channel as it stands.
    pub pools: Option<Vec<Pool>>,
}

impl TablePlan {
    /// The plan for columns that have these labels.
    pub(crate) fn new(labels: &[f64], options: &FileOptions) -> Result<Self, Cause> {
        let option = options.needing_frequencies();
        if labels.len() <= DEFAULT_CHANNELS && option.is_none() {
            return Ok(Self { channels: ChannelPlan::new(labels)?, pools: None });
        }
        match (slices_of(labels), option) {
            (Some(slices), _) => Self::by_frequency(labels, &slices, options),
            (None, None) => Self::by_count(labels),
            (None, Some(option)) => Err(Cause::NoFrequencies { option }),
        }
    }

    /// Merges the columns as if they were the bins of a sweep log.
    fn by_frequency(
        labels: &[f64],
        slices: &[Slice],
        options: &FileOptions,
    ) -> Result<Self, Cause> {
        let plan = SweepPlan::new(slices, options, Kind::Power)?;
        let descends = labels.first() > labels.last();
        let mut pools = Vec::new();
        let mut below = 0;
        for slice in slices {
            for Pool { bins, channel } in plan.pools(slice).into_iter().flatten() {
                let [start, end] = [bins.start, bins.end].map(|bin| below + bin);
                let bins =
                    if descends { labels.len() - end..labels.len() - start } else { start..end };
                pools.push(Pool { bins, channel });
            }
            below += slice.bins;
        }
        Ok(Self { channels: plan.channels, pools: Some(pools) })
    }

    /// Merges equally many neighbours into each channel.
    fn by_count(labels: &[f64]) -> Result<Self, Cause> {
        let each = labels.len().div_ceil(DEFAULT_CHANNELS);
        let pools = labels.chunks(each).enumerate().map(|(channel, columns)| {
            let first = channel * each;
            Pool { bins: first..first + columns.len(), channel }
        });
        Ok(Self { channels: ChannelPlan::merging(labels, each)?, pools: Some(pools.collect()) })
    }
}

/// The labels as ascending frequencies in Hz, if that is what they seem to be.
fn frequencies_of(labels: &[f64]) -> Option<Vec<f64>> {
    let mut ascending = labels.to_vec();
    if labels.first() > labels.last() {
        ascending.reverse();
    }
    let &[lowest, .., highest] = &ascending[..] else { return None };
    let are_numbers = lowest < LOWEST_WHOLE_MHZ && labels.iter().all(|label| label.fract() == 0.0);
    if are_numbers || lowest < 0.0 || !ascending.is_sorted_by(|a, b| a < b) {
        return None;
    }
    let unit = if highest < LOWEST_HZ { 1e6 } else { 1.0 };
    Some(ascending.into_iter().map(|label| label * unit).collect())
}

/// The runs of evenly spaced columns, from the lowest up, if the labels are such frequencies.
fn slices_of(labels: &[f64]) -> Option<Vec<Slice>> {
    let centres = frequencies_of(labels)?;
    let mut gaps: Vec<_> = centres.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    // Rounded labels are not quite even, so only what is nearer to two steps than one breaks a run.
    let widest = 1.6 * gaps[(gaps.len() - 1) / 2];
    let steps = &gaps[..gaps.partition_point(|&gap| gap <= widest)];
    let step = steps.iter().sum::<f64>() / steps.len() as f64;

    let slice_of = |run: &[f64]| {
        let centre_of = |bin: usize| run[0] + bin as f64 * step;
        let is_even = (0..run.len()).all(|bin| (run[bin] - centre_of(bin)).abs() < step / 2.0);
        let high = centre_of(run.len());
        is_even.then_some(Slice { low: run[0], high, bins: run.len(), edged: false })
    };
    let runs = centres.chunk_by(|a, b| b - a <= widest);
    let slices: Vec<_> = runs.map(slice_of).collect::<Option<_>>()?;
    // Each run may need a channel of its own.
    (slices.len() <= DEFAULT_CHANNELS).then_some(slices)
}
