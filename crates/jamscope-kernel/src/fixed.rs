//! Recurrent products in 16-bit fixed point.
//!
//! Two 16-bit numbers take the place of each float, in the weights and in the state alike, so the
//! tiles of [`Matrix`] serve unchanged: only their multiply-add differs.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use crate::grid::{Grid, LANES, View, blocks};
use crate::matrix::Matrix;
use crate::weights::{Part, Weights};

/// What a state of 1 becomes.
const ONE: f32 = i16::MAX as f32;

impl Weights {
    /// The nearest weights that [`Precision::Fixed`](crate::Precision::Fixed) holds exactly. Each
    /// recurrent weight moves by under 1/32,000 of the sum of the sizes in its column.
    #[must_use]
    pub fn rounded(&self) -> Self {
        let (shape, steps) = (self.shape(), steps(self));
        let mut values = self.values().to_vec();
        for (weight, step) in
            values[shape.range(Part::Recurrent)].iter_mut().zip(steps.iter().cycle())
        {
            *weight = (*weight / step).round() * step;
        }
        // Only a weight next to `f32::MAX` could have been rounded up to infinity.
        Self::new(shape, values).unwrap_or_else(|_| self.clone())
    }
}

/// For each recurrent column, the finest power of two in whose multiples each weight fits 16 bits,
/// and the product with any state fits 32.
fn steps(weights: &Weights) -> Vec<f32> {
    let columns = 3 * weights.shape().hidden();
    let step = |column: usize| {
        let fits = |step: &f32| {
            let sizes = weights.part(Part::Recurrent)[column..]
                .iter()
                .step_by(columns)
                .map(|w| (w / step).round().abs());
            sizes.clone().all(|size| size <= ONE) && sizes.sum::<f32>() <= 2.0 * ONE
        };
        (-24..127)
            .map(|power| f32::from_bits(((power + 127) as u32) << 23))
            .find(fits)
            .unwrap_or(f32::MAX)
    };
    (0..columns).map(step).collect()
}

/// `Whr`, `Whz` and `Whc`, with each two rows packed into one.
pub(crate) fn matrices(weights: &Weights) -> [Matrix; 3] {
    let (hidden, steps) = (weights.shape().hidden(), steps(weights));
    let (depth, width) = (hidden.div_ceil(2), blocks(hidden));
    [0, 1, 2].map(|gate| {
        let steps = &steps[gate * hidden..][..hidden];
        let mut pairs = Grid::zeros(depth, width);
        for (row, values) in weights.part(Part::Recurrent).chunks(3 * hidden).enumerate() {
            let halves: &mut [[i16; 2]] = bytemuck::cast_slice_mut(pairs.row_mut(row / 2, width));
            for ((pair, weight), step) in halves.iter_mut().zip(&values[gate * hidden..]).zip(steps)
            {
                pair[row % 2] = (weight / step).round() as i16;
            }
        }
        let mut scales = Grid::zeros(1, width);
        scales.set_row(0, 0, &steps.iter().map(|step| step / ONE).collect::<Vec<_>>());
        Matrix::new(pairs.at(0), depth, width).with_scales(scales)
    })
}

/// Rounds states, which lie within ±1, to 16 bits, in the first half of each row of `room`.
#[inline(always)]
pub(crate) fn narrow<S: Simd>(simd: S, states: View, rows: usize, width: usize, room: &mut Grid) {
    // Adding this rounds to a whole number, and leaves it in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    for (states, room) in
        states.flat(rows).chunks_exact(width).zip(room.flat_mut(rows).chunks_exact_mut(width))
    {
        for (block, half) in states.iter().zip(bytemuck::cast_slice_mut::<_, [i16; LANES]>(room)) {
            let bits: i32x16<S> = block.load(simd).mul_add(ONE, ROUND).bitcast();
            let (low, high) = bits.split();
            low.narrow(high).store_array(half);
        }
    }
}

/// `sums` + `weights`·`state`, where the sums are 32-bit integers and the others pairs of 16.
#[inline(always)]
pub(crate) fn mul_add<S: Simd>(weights: f32x16<S>, state: f32, sums: f32x16<S>) -> f32x16<S> {
    let state: i16x32<S> = f32x16::splat(weights.simd, state).bitcast();
    (weights.bitcast::<i16x32<S>>().pairwise_dot_product(state) + sums.bitcast::<i32x16<S>>())
        .bitcast()
}

/// The same as one instruction, where there is one. That takes longer to give its result than an
/// addition does, so it pays only with several sums under way.
#[inline(always)]
pub(crate) fn fused_mul_add<S: Simd>(weights: f32x16<S>, state: f32, sums: f32x16<S>) -> f32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = sums.simd.level().as_avx512() {
        use bytemuck::cast;
        use std::arch::x86_64::{_mm512_dpwssds_epi32, _mm512_set1_epi32};
        // No sum can saturate; the compiler would split the plain instruction in two again.
        fearless_simd::kernel!(
            #[inline(always)]
            fn dot(
                avx512: Avx512,
                weights: [f32; LANES],
                state: f32,
                sums: [f32; LANES],
            ) -> [f32; LANES] {
                let state = _mm512_set1_epi32(state.to_bits() as i32);
                cast(_mm512_dpwssds_epi32(cast(sums), cast(weights), state))
            }
        );
        return dot(avx512, weights.into(), state, sums.into()).simd_into(sums.simd);
    }
    mul_add(weights, state, sums)
}

/// `base` + `sums`·`scales`, where the sums are those of [`mul_add`].
#[inline(always)]
pub(crate) fn widen<S: Simd>(sums: f32x16<S>, scales: f32x16<S>, base: f32x16<S>) -> f32x16<S> {
    sums.bitcast::<i32x16<S>>().to_float::<f32x16<S>>().mul_add(scales, base)
}
