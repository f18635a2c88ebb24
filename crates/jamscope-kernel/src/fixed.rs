//! Recurrent products in 16-bit fixed point.
//!
//! Two 16-bit numbers take the place of each float, in the weights and in the state alike, so the
//! tiles of [`Matrix`](crate::matrix::Matrix) serve unchanged: only their multiply-add differs.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use crate::grid::{Grid, LANES, View};

/// What a state of 1 becomes.
pub(crate) const ONE: f32 = i16::MAX as f32;

/// Rounds states, which lie within ±1, to 16 bits, in the first half of each row of `out`.
#[inline(always)]
pub(crate) fn narrow<S: Simd>(simd: S, states: View, rows: usize, width: usize, out: &mut Grid) {
    // Adding this rounds to a whole number, and leaves it in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    for (states, out) in
        states.flat(rows).chunks_exact(width).zip(out.flat_mut(rows).chunks_exact_mut(width))
    {
        for (block, half) in states.iter().zip(bytemuck::cast_slice_mut::<_, [i16; LANES]>(out)) {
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
