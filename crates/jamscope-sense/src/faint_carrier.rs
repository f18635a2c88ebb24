//! A wide carrier that is too faint for any one reading to show, but plain in the long run.

use std::ops::Range;

/// The readings over which a channel's level is averaged.
pub(crate) const MEMORY: usize = 64;
/// The fewest channels in a hump, and the least that it rises above the floor, in dB.
const MIN_WIDTH: usize = 5;
const MIN_RISE: f32 = 1.5;

/// Looks for one hump on an otherwise level band. A floor that tilts, ripples or differs from
/// channel to channel is the receiver's own, and has no single hump.
#[derive(Debug, Clone)]
pub(crate) struct FaintCarrier {
    levels: Vec<Level>,
    /// The mean distance of a reading from its channel's mean.
    scatter: f32,
    sorted: Vec<f32>,
    pub channels: Range<usize>,
}

/// A channel's recent level.
#[derive(Debug, Clone, Copy, Default)]
struct Level {
    mean: f32,
    /// How many readings it rests on, up to [`MEMORY`].
    readings: f32,
}

impl FaintCarrier {
    pub(crate) fn new(channels: usize) -> Self {
        Self {
            levels: vec![Level::default(); channels],
            scatter: 0.0,
            sorted: Vec::new(),
            channels: 0..0,
        }
    }

    /// Takes one slot's readings that were below the threshold.
    pub(crate) fn add(&mut self, quiet: impl Iterator<Item = (usize, f32)>) {
        let mut distance = 0.0;
        let mut count = 0.0;
        let mut most = 1.0_f32;
        for (channel, db) in quiet {
            let Level { mean, readings } = &mut self.levels[channel];
            if *readings > 0.0 {
                distance += (db - *mean).abs();
                count += 1.0;
                most = most.max(*readings);
            }
            *readings = (*readings + 1.0).min(MEMORY as f32);
            *mean += (db - *mean) / *readings;
        }
        if count > 0.0 {
            self.scatter += (distance / count - self.scatter) / most;
        }
    }

    pub(crate) fn revise(&mut self) {
        let known = || self.levels.iter().enumerate().filter(|(_, level)| level.readings >= 16.0);
        self.sorted.clear();
        self.sorted.extend(known().map(|(_, level)| level.mean));
        self.channels = 0..0;
        let len = self.sorted.len();
        let rise = MIN_RISE.max(2.0 * self.scatter);
        if len < 4 * MIN_WIDTH {
            return;
        }
        let floor = *self.sorted.select_nth_unstable_by(len / 4, f32::total_cmp).1;
        let mut raised =
            known().filter(|(_, level)| level.mean > floor + rise).map(|(channel, _)| channel);
        let Some(first) = raised.next() else { return };
        let (last, count) = raised.fold((first, 1), |(_, count), channel| (channel, count + 1));
        let span = first..last + 1;
        let inside = first >= MIN_WIDTH && span.end + MIN_WIDTH <= self.levels.len();
        if inside && count >= MIN_WIDTH && 3 * count >= 2 * span.len() && 2 * span.len() <= len {
            self.channels = span;
        }
    }
}
