//! One step of the GRU, and of its gradient, for several states at once.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::activation::{sigmoid, tanh};
use crate::grid::{Grid, View, ViewMut};
use crate::matrix::Matrix;
use crate::network::Layers;

/// Added to the candidate, so that a state left to decay never becomes denormal, which is slow.
const FLOOR: f32 = 1e-12;

/// The operands of a step.
pub(crate) struct Step<'a> {
    pub rows: usize,
    /// How many of the first states are known to be zero, and so need no product.
    pub zeros: usize,
    /// x·Wx + b, for the three gates.
    pub x: View<'a>,
    pub h: View<'a>,
    /// Receives h'.
    pub next: ViewMut<'a>,
}

/// What a step computes on its way.
#[derive(Debug, Clone)]
pub(crate) struct Gates {
    pub r: Grid,
    pub z: Grid,
    pub c: Grid,
    /// r ⊗ h
    pub rh: Grid,
    /// Scratch space for h and r ⊗ h in fixed point.
    narrow: [Grid; 2],
    /// Whether z's product came first in the last step.
    z_first: bool,
}

impl Gates {
    pub(crate) fn new(layers: &Layers, rows: usize) -> Self {
        let grid = || Grid::zeros(rows, layers.width);
        Self {
            r: grid(),
            z: grid(),
            c: grid(),
            rh: grid(),
            narrow: [grid(), grid()],
            z_first: false,
        }
    }
}

/// Equation (2) of the paper.
#[simd]
pub(crate) fn forward<S: Simd>(simd: S, layers: &Layers, step: Step, gates: &mut Gates) {
    let Step { rows, zeros, x, h, mut next } = step;
    let Gates { r, z, c, rh, narrow: [narrow_h, narrow_rh], z_first } = gates;
    let [w_hr, w_hz, w_hc] = layers.fixed.as_ref().unwrap_or(&layers.recurrent);
    let n = layers.width;
    let h_in = w_hr.operand(simd, h, rows, narrow_h);
    let [xr, xz, xc] = [x, x.skip(n), x.skip(2 * n)];
    // z's product may come first or last. Taking turns reuses the weights that are still in cache.
    *z_first = !*z_first;
    if *z_first {
        w_hz.multiply_add(simd, zeros..rows, h_in, xz, z.at_mut(0));
    }

    // r = σ(x·Wxr + h·Whr + br)
    w_hr.multiply_add(simd, zeros..rows, h_in, xr, r.at_mut(0));
    for ((r, rh), h) in r.flat_mut(rows).iter_mut().zip(rh.flat_mut(rows)).zip(h.flat(rows)) {
        let gate = sigmoid(r.load(simd));
        r.store(gate);
        rh.store(gate * h.load(simd));
    }

    w_hc.multiply_add(
        simd,
        zeros..rows,
        w_hc.operand(simd, rh.at(0), rows, narrow_rh),
        xc,
        c.at_mut(0),
    );
    if !*z_first {
        w_hz.multiply_add(simd, zeros..rows, h_in, xz, z.at_mut(0));
    }

    // z = σ(x·Wxz + h·Whz + bz)
    for z in z.flat_mut(rows) {
        z.store(sigmoid(z.load(simd)));
    }

    // c = tanh(x·Wxc + (r ⊗ h)·Whc + bc)
    // h' = z ⊗ h + (1 − z) ⊗ c
    let states = h.flat(rows).iter().zip(next.flat_mut(rows));
    for ((z, c), (h, next)) in z.flat(rows).iter().zip(c.flat_mut(rows)).zip(states) {
        let candidate = tanh(c.load(simd)) + FLOOR;
        c.store(candidate);
        next.store(z.load(simd).mul_add(h.load(simd) - candidate, candidate));
    }
}

/// The operands of a step backward.
pub(crate) struct StepBack<'a> {
    pub rows: usize,
    pub h: View<'a>,
    pub gates: &'a Gates,
    /// The gradient of h'. It is used up as scratch space for products.
    pub d_next: &'a mut Grid,
    /// Receives the gradient of h.
    pub dh: &'a mut Grid,
    /// Receives the gradients of the sums inside σ, σ and tanh, side by side.
    pub d_sums: &'a mut Grid,
}

/// The chain rule through [`forward`], given the transposes of `Whr`, `Whz` and `Whc`.
#[simd]
pub(crate) fn backward<S: Simd>(simd: S, transposed: &[Matrix; 3], step: StepBack) {
    let StepBack { rows, h, gates, d_next: product, dh, d_sums } = step;
    let [w_hr, w_hz, w_hc] = transposed;
    let n = w_hc.width();

    // Through h' = z ⊗ h + (1 − z) ⊗ c.
    for row in 0..rows {
        let (dz, dc) = d_sums.row_mut(row, 3 * n)[n..].split_at_mut(n);
        let z = gates.z.row(row, n);
        let c = gates.c.row(row, n);
        let h = h.row(row, n);
        let d_next = product.row(row, n);
        let dh = dh.row_mut(row, n);
        for i in 0..n {
            let z = z[i].load(simd);
            let c = c[i].load(simd);
            let d = d_next[i].load(simd);
            let kept = d * z;
            dz[i].store((d - kept) * z * (h[i].load(simd) - c));
            dc[i].store((d - kept) * (-c).mul_add(c, 1.0));
            dh[i].store(kept);
        }
    }

    // Through (r ⊗ h)·Whc.
    w_hc.multiply(simd, rows, d_sums.at(0).skip(2 * n), product.at_mut(0));
    for row in 0..rows {
        let r = gates.r.row(row, n);
        let dr = d_sums.row_mut(row, n);
        let h = h.row(row, n);
        let dh = dh.row_mut(row, n);
        let d_rh = product.row(row, n);
        for i in 0..n {
            let r = r[i].load(simd);
            let d = d_rh[i].load(simd);
            let passed = d * r;
            dr[i].store((d - passed) * r * h[i].load(simd));
            dh[i].store(dh[i].load(simd) + passed);
        }
    }

    // Through h·Whr and h·Whz.
    w_hr.multiply_add(simd, 0..rows, d_sums.at(0), dh.at(0), product.at_mut(0));
    w_hz.multiply_add(simd, 0..rows, d_sums.at(0).skip(n), product.at(0), dh.at_mut(0));
}
