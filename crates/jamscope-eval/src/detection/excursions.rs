//! Turns a statistic into one event for each excursion, at every threshold at once.

use std::ops::Range;

use super::window::TEST;

/// An excursion is over when the statistic has been at or below the threshold for so many slots.
const HOLD: usize = TEST;

/// The last values of a statistic.
#[derive(Debug, Clone)]
pub(super) struct Excursions([f64; HOLD]);

impl Excursions {
    pub(super) fn new() -> Self {
        Self([f64::NEG_INFINITY; HOLD])
    }

    /// Takes the next value, and gives the thresholds at which it begins an excursion.
    pub(super) fn push(&mut self, statistic: f64) -> Range<f64> {
        let highest = self.0.into_iter().fold(f64::NEG_INFINITY, f64::max);
        self.0.rotate_right(1);
        self.0[0] = statistic;
        highest..statistic
    }
}

/// The lowest threshold at and above which no more than `allowed` of these excursions begin.
///
/// The search goes down from the top, because a very low threshold also gives few events: the
/// statistic then never comes back under it.
pub(super) fn lowest_threshold(excursions: &[Range<f64>], allowed: usize) -> f64 {
    let mut edges: Vec<(f64, isize)> =
        excursions.iter().flat_map(|range| [(range.end, 1), (range.start, -1)]).collect();
    edges.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut events = 0;
    let too_low = edges.into_iter().find(|(_, change)| {
        events += change;
        events > allowed as isize
    });
    too_low.map_or(f64::NEG_INFINITY, |(threshold, _)| threshold)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three bumps. The first dips for a moment on its way to 9.
    fn bumps() -> Vec<Range<f64>> {
        let quiet = [0.0; HOLD];
        let series = [&quiet[..], &[6.0, 1.0, 9.0, 8.0], &quiet, &[7.0], &quiet, &[4.0]].concat();
        let mut excursions = Excursions::new();
        series.into_iter().map(|value| excursions.push(value)).filter(|r| !r.is_empty()).collect()
    }

    #[test]
    fn an_excursion_is_one_event_even_if_it_dips() {
        let events = |threshold| bumps().iter().filter(|range| range.contains(&threshold)).count();
        assert_eq!([9.0, 8.5, 6.5, 5.0, 2.0, -1.0].map(events), [0, 1, 2, 2, 3, 1]);
    }

    #[test]
    fn the_threshold_is_the_lowest_that_keeps_to_the_allowance() {
        assert_eq!([0, 1, 2].map(|allowed| lowest_threshold(&bumps(), allowed)), [9.0, 7.0, 4.0]);
    }
}
