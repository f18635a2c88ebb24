//! Robust summaries of a few numbers.

/// The value that this `share` of them lie below, unless there are none. It reorders them.
pub(super) fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let place = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    quantile(&mut values.collect::<Vec<_>>(), 0.5)
}
