//! Finding the noise floor, and a threshold above it, from the powers alone.
//!
//! The floor is the lowest hump in the histogram of all channels together, so a jammer that never
//! moves cannot hide in its own channel's average. The threshold is where that hump's upper side,
//! extended, runs out, so noise alone is never split in two.

use crate::Levels;

const LOWEST_DB: f32 = -300.0;
const BINS_PER_DB: f32 = 4.0;
const BINS: usize = 2400;
/// The spread of the smoothing, in bins. It bridges whole-number readings, and keeps the threshold
/// about 6 dB above even the steadiest floor.
const SMOOTHING: f32 = 1.8 * BINS_PER_DB;
/// However strong other signals are, one that is 15 dB above the floor must stay above the threshold.
const MOST_RAISED: f32 = 14.0 * BINS_PER_DB;
/// Past this many readings the old ones count for half, so that a drifting floor is followed.
const MEMORY: f32 = 1e6;

#[derive(Debug, Clone)]
pub(crate) struct Histogram {
    counts: Vec<f32>,
    total: f32,
}

impl Histogram {
    pub(crate) fn new() -> Self {
        Self { counts: vec![0.0; BINS], total: 0.0 }
    }

    pub(crate) fn add(&mut self, db: f32) {
        if db.is_finite() {
            self.counts[(((db - LOWEST_DB) * BINS_PER_DB).round() as usize).min(BINS - 1)] += 1.0;
            self.total += 1.0;
        }
        if self.total > MEMORY {
            self.counts.iter_mut().for_each(|count| *count = (*count / 2.0).floor());
            self.total = self.counts.iter().sum();
        }
    }

    /// The levels, unless there has been no reading.
    pub(crate) fn levels(&self) -> Option<Levels> {
        // The lowest tenth is passed over: band edges and dropouts are not the floor.
        let mut below = 0.0;
        let start = self.counts.iter().position(|count| {
            below += count;
            below > 0.1 * self.total
        })?;
        let density = self.smoothed();
        let mut floor = start;
        let mut half = start;
        while half + 1 < BINS && density[half] > 0.5 * density[floor] {
            half += 1;
            floor = if density[half] > density[floor] { half } else { floor };
        }
        // Extending the line from half height to a fifth passes 3.3 σ of Gaussian noise, and 10 dB
        // of exponential. A shoulder of signals must not drag the second point along.
        let limit = (2 * half - floor).min(BINS - 1);
        let fifth =
            (half..limit).find(|&bin| density[bin] <= 0.2 * density[floor]).unwrap_or(limit);
        let ceiling = (fifth + 5 * (fifth - half) / 2).min(BINS - 1);
        let edge = valley(&density, half, ceiling).unwrap_or(ceiling);

        // Where signals are strong, move towards them and leave faint background traffic below.
        let above = self.counts.iter().enumerate().skip(edge);
        let count: f32 = above.clone().map(|(_, count)| count).sum();
        let sum: f32 = above.map(|(bin, count)| bin as f32 * count).sum();
        let midway = (sum / count - floor as f32) / 2.0;
        let raised = if count > 0.0 { floor as f32 + midway.min(MOST_RAISED).round() } else { 0.0 };
        let db = |bin: f32| LOWEST_DB + bin / BINS_PER_DB;
        Some(Levels {
            floor: db(floor as f32),
            threshold: db(raised.max(edge as f32)),
            faint_carrier: false,
            highest_floor: db(floor as f32),
        })
    }

    /// At each bin, the readings near it, weighted by a bell curve that peaks at one.
    fn smoothed(&self) -> Vec<f32> {
        const REACH: usize = 4 * SMOOTHING as usize;
        let bell: [f32; 2 * REACH + 1] =
            std::array::from_fn(|i| (-0.5 * ((i as f32 - REACH as f32) / SMOOTHING).powi(2)).exp());
        let mut padded = vec![0.0; BINS + 2 * REACH];
        for (bin, &count) in self.counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
            padded[bin..].iter_mut().zip(bell).for_each(|(sum, weight)| *sum += count * weight);
        }
        padded.split_off(REACH)
    }
}

/// The lowest point between two bins, if a second hump rises from it by more than chance would.
fn valley(density: &[f32], from: usize, to: usize) -> Option<usize> {
    let lowest = (from..=to).min_by(|&a, &b| density[a].total_cmp(&density[b]))?;
    let hump = density[lowest..].iter().copied().fold(0.0, f32::max);
    (hump - density[lowest] > 4.0 * hump.sqrt()).then_some(lowest)
}
