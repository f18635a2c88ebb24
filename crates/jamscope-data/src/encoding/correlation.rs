//! The cyclic cross-correlation of the band with its past, which is how a sweep shows.

use fearless_simd::{f32x8, prelude::*};
use jamscope_core::ChannelSet;

use super::per_channel::{FLOOR, LANES, PerChannel, indicator, wrap};

/// Correlates each slot with a reference from the past.
///
/// Results are indexed by how far *up* the reference's cell lies from this slot's, modulo the
/// band: a sweep that moves up by s peaks at L − s.
#[derive(Debug, Clone)]
pub(super) struct Correlator {
    channels: usize,
    /// The reference twice over, so that any rotation of it is a slice.
    doubled: PerChannel,
    pub now: PerChannel,
}

impl Correlator {
    pub(super) fn new(channels: usize) -> Self {
        Self {
            channels,
            doubled: PerChannel::zeros(2 * channels + LANES),
            now: PerChannel::zeros(channels),
        }
    }

    /// Correlates the jammed channels, each with its weight, with the reference.
    #[inline(always)]
    pub(super) fn correlate<S: Simd>(
        &mut self,
        simd: S,
        jammed: &ChannelSet,
        weights: &PerChannel,
    ) {
        let vectors = self.now.vectors();
        for i in 0..vectors {
            self.now.store(i, f32x8::splat(simd, 0.0));
        }
        for channel in jammed.iter() {
            let weight = weights.values()[channel];
            // Steady carriers weigh next to nothing, however many a wide band has.
            if weight > 0.02 {
                let rotated = self.doubled.values()[channel..][..vectors * LANES].as_chunks().0;
                for (i, reference) in rotated.iter().enumerate() {
                    let term = f32x8::load_array_ref(simd, reference) * weight;
                    self.now.store(i, self.now.load(simd, i) + term);
                }
            }
        }
    }

    /// Sets the next slot's reference: `values` less their `mean` where observed, so that chance
    /// overlaps add up to nothing, and zero elsewhere.
    #[inline(always)]
    pub(super) fn refer_to<S: Simd>(
        &mut self,
        simd: S,
        values: &PerChannel,
        mean: f32,
        observed: &ChannelSet,
    ) {
        for start in [0, self.channels] {
            let copy = self.doubled.values_mut()[start..].as_chunks_mut().0;
            for (i, copy) in copy[..values.vectors()].iter_mut().enumerate() {
                ((values.load(simd, i) - mean) * indicator(simd, observed, i)).store_array(copy);
            }
        }
    }
}

/// A correlation smoothed over time, and its highest peak away from zero.
#[derive(Debug, Clone)]
pub(super) struct Smoothed {
    rate: f32,
    pub values: PerChannel,
    /// Where the peak is.
    pub offset: usize,
    pub peak: f32,
    /// The root of the sum of squares, away from zero.
    pub norm: f32,
}

impl Smoothed {
    pub(super) fn new(channels: usize, rate: f32) -> Self {
        Self { rate, values: PerChannel::zeros(channels), offset: 0, peak: 0.0, norm: 0.0 }
    }

    /// Takes in a slot's correlation; `offsets` holds every offset but zero.
    #[inline(always)]
    pub(super) fn update<S: Simd>(&mut self, simd: S, now: &PerChannel, offsets: &ChannelSet) {
        let mut peak = f32x8::splat(simd, 0.0);
        let mut squares = f32x8::splat(simd, 0.0);
        for i in 0..now.vectors() {
            let old = self.values.load(simd, i);
            let new =
                (old + (now.load(simd, i) - old) * self.rate + FLOOR) * indicator(simd, offsets, i);
            self.values.store(i, new);
            peak = peak.max(new);
            squares += new * new;
        }
        self.peak = peak.reduce_max();
        self.norm = squares.reduce_sum().sqrt();
        self.offset = 0;
        for i in 0..now.vectors() {
            let found = self.values.load(simd, i).simd_eq(self.peak).to_bitmask();
            if found != 0 {
                self.offset = i * LANES + found.trailing_zeros() as usize;
                break;
            }
        }
    }
}

/// The values at an offset, at the better of its neighbours, and at its mirror image. A fractional
/// step spreads over neighbours; a pattern that stands still is as high in the mirror.
#[inline(always)]
pub(super) fn around(values: &PerChannel, offset: usize, channels: usize) -> [f32; 3] {
    let at = |offset: usize| values.values()[wrap(offset, channels)];
    [at(offset), at(offset + 1).max(at(offset + channels - 1)), at(channels - offset)]
}
