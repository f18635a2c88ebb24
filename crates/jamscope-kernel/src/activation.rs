//! σ, tanh and softmax, each at the cost of one division.

use std::f32::consts::LOG2_E;

use fearless_simd::{f32x8, prelude::*};

/// 2^(`base`·x) as `scale · above / below`, so that a caller who divides anyway need not
/// divide twice. `x` is clamped to ±`limit`, which also keeps results far from denormal.
#[inline(always)]
fn exp2_ratio<S: Simd, V: SimdFloat<S, Element = f32>>(x: V, base: f32, limit: f32) -> (V, V, V) {
    // Adding this rounds to a whole number n, and leaves n + 127 in the lowest bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    // Minimax for 2^f ≈ (f² + B·f + A) / (f² − B·f + A) on |f| ≤ ½; relative error 4.4e-7.
    const A: f32 = 25.039_108;
    const B: f32 = 8.677_839;

    let x = x.max(-limit).min(limit);
    let rounded = x.mul_add(base, ROUND);
    let f = x.mul_sub(base, rounded - ROUND);
    let even = f.mul_add(f, A);
    let scale = V::from_bits(rounded.to_bits() << 23);
    (scale, f.mul_add(B, even), f.mul_add(-B, even))
}

/// 1 / (1 + e^−x)
#[inline(always)]
pub(crate) fn sigmoid<S: Simd, V: SimdFloat<S, Element = f32>>(x: V) -> V {
    let (scale, above, below) = exp2_ratio(x, -LOG2_E, 20.0);
    below / scale.mul_add(above, below)
}

/// (e^2x − 1) / (e^2x + 1)
#[inline(always)]
pub(crate) fn tanh<S: Simd, V: SimdFloat<S, Element = f32>>(x: V) -> V {
    let (scale, above, below) = exp2_ratio(x, 2.0 * LOG2_E, 10.0);
    scale.mul_sub(above, below) / scale.mul_add(above, below)
}

/// Replaces logits by probabilities, in each lane across the classes.
#[inline(always)]
pub(crate) fn softmax<S: Simd>(simd: S, classes: &mut [[f32; 8]]) {
    let mut max = f32x8::splat(simd, f32::MIN);
    let mut sum = f32x8::splat(simd, 0.0);
    for class in &*classes {
        max = max.max(f32x8::load_array_ref(simd, class));
    }
    for class in &mut *classes {
        let (scale, above, below) =
            exp2_ratio(f32x8::load_array_ref(simd, class) - max, LOG2_E, 60.0);
        let exp = scale * above / below;
        exp.store_array(class);
        sum += exp;
    }
    for class in classes {
        (f32x8::load_array_ref(simd, class) / sum).store_array(class);
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn sigmoid_and_tanh_are_within_the_stated_bound() {
        let points = (-300_000..=300_000).map(|i| i as f32 * 1e-4);
        for x in points.chain([f32::MIN, -1e9, 1e9, f32::MAX]) {
            for level in [Level::new(), Level::fallback()] {
                let (s, t) = dispatch!(level, simd => {
                    let x = f32x8::splat(simd, x);
                    (sigmoid(x)[0], tanh(x)[0])
                });
                let x = f64::from(x);
                assert!((f64::from(s) - 1.0 / (1.0 + (-x).exp())).abs() < 5e-7, "σ({x})");
                assert!((f64::from(t) - x.tanh()).abs() < 5e-7, "tanh({x})");
            }
        }
    }
}
