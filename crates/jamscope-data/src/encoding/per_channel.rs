//! A number for each channel, worked on eight at a time.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use jamscope_core::ChannelSet;

pub(super) const LANES: usize = 8;

/// Added to whatever decays, so that it never becomes denormal, which is slow.
pub(super) const FLOOR: f32 = 1e-12;

/// A number for each channel, or for each shift, padded to whole vectors.
#[derive(Debug, Clone)]
pub(super) struct PerChannel(Vec<[f32; LANES]>);

impl PerChannel {
    pub(super) fn zeros(len: usize) -> Self {
        Self(vec![[0.0; LANES]; len.div_ceil(LANES)])
    }

    #[inline(always)]
    pub(super) fn vectors(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, vector: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0[vector])
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, vector: usize, value: f32x8<S>) {
        value.store_array(&mut self.0[vector]);
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[f32] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(super) fn values_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }
}

/// One for each channel of a vector that is in the set, and zero for the rest.
#[inline(always)]
pub(super) fn indicator<S: Simd>(simd: S, set: &ChannelSet, vector: usize) -> f32x8<S> {
    let bits = set.words()[vector / 8] >> (vector % 8 * LANES) & 0xff;
    mask32x8::from_bitmask(simd, bits).select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0))
}

/// `channel` modulo the band, if it is less than twice the band.
#[inline(always)]
pub(super) fn wrap(channel: usize, channels: usize) -> usize {
    if channel >= channels { channel - channels } else { channel }
}
