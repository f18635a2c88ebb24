//! A wide carrier that is too faint for any one reading to show, but plain in the long run.

use std::ops::Range;

/// The readings over which a channel's level is averaged.
pub(super) const MEMORY: usize = 64;
/// The fewest channels in a hump, and the least that it rises above the floor, in dB.
const MIN_WIDTH: usize = 5;
const MIN_RISE: f32 = 1.5;

/// Looks for one hump on an otherwise level band. A floor that tilts, ripples or differs from
/// channel to channel is the receiver's own, and has no single hump.
#[derive(Debug)]
pub(super) struct Hump {
    /// Each channel's recent mean, and its readings up to [`MEMORY`].
    means: Vec<(f32, f32)>,
    /// The mean distance of a reading from its channel's mean.
    scatter: f32,
    sorted: Vec<f32>,
    pub channels: Range<usize>,
}

impl Hump {
    pub(super) fn new(channels: usize) -> Self {
        Self { means: vec![(0.0, 0.0); channels], scatter: 0.0, sorted: Vec::new(), channels: 0..0 }
    }

    /// Takes one slot's readings that were below the threshold.
    pub(super) fn add(&mut self, quiet: impl Iterator<Item = (usize, f32)>) {
        let (mut distance, mut count, mut most) = (0.0, 0.0, 1.0_f32);
        for (channel, db) in quiet {
            let (mean, readings) = &mut self.means[channel];
            if *readings > 0.0 {
                (distance, count, most) =
                    (distance + (db - *mean).abs(), count + 1.0, most.max(*readings));
            }
            *readings = (*readings + 1.0).min(MEMORY as f32);
            *mean += (db - *mean) / *readings;
        }
        if count > 0.0 {
            self.scatter += (distance / count - self.scatter) / most;
        }
    }

    pub(super) fn revise(&mut self) {
        let known = || self.means.iter().enumerate().filter(|(_, (_, readings))| *readings >= 16.0);
        self.sorted.clear();
        self.sorted.extend(known().map(|(_, (mean, _))| mean));
        self.channels = 0..0;
        let (len, rise) = (self.sorted.len(), MIN_RISE.max(2.0 * self.scatter));
        if len < 4 * MIN_WIDTH {
            return;
        }
        let floor = *self.sorted.select_nth_unstable_by(len / 4, f32::total_cmp).1;
        let mut raised =
            known().filter(|(_, (mean, _))| *mean > floor + rise).map(|(channel, _)| channel);
        let Some(first) = raised.next() else { return };
        let (last, count) = raised.fold((first, 1), |(_, count), channel| (channel, count + 1));
        let span = first..last + 1;
        let inside = first >= MIN_WIDTH && span.end + MIN_WIDTH <= self.means.len();
        if inside && count >= MIN_WIDTH && 3 * count >= 2 * span.len() && 2 * span.len() <= len {
            self.channels = span;
        }
    }
}
