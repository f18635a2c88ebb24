//! One step of the GRU, and of its gradient, for several states at once.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::activation::{sigmoid, tanh};
use crate::grid::{Block, Grid, View, ViewMut};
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

/// Room for what a step computes on its way.
#[derive(Debug, Clone)]
pub(crate) struct Gates {
    /// r, z and c.
    pub gates: Grid,
    /// r ⊗ h.
    pub reset: Grid,
}

impl Gates {
    pub(crate) fn new(layers: &Layers, rows: usize) -> Self {
        Self { gates: Grid::zeros(rows, 3 * layers.width), reset: Grid::zeros(rows, layers.width) }
    }
}

/// Splits a row into its three gates.
#[inline(always)]
fn thirds(row: &[Block], n: usize) -> [&[Block]; 3] {
    [&row[..n], &row[n..][..n], &row[2 * n..][..n]]
}

#[inline(always)]
fn thirds_mut(row: &mut [Block], n: usize) -> [&mut [Block]; 3] {
    let (r, rest) = row.split_at_mut(n);
    let (z, c) = rest.split_at_mut(n);
    [r, z, &mut c[..n]]
}

/// Equation (2) of the paper.
#[simd]
pub(crate) fn forward<S: Simd>(simd: S, layers: &Layers, step: Step, room: &mut Gates) {
    let Step { rows, zeros, x, h, mut next } = step;
    let Gates { gates, reset } = room;
    let n = layers.width;
    for row in 0..zeros {
        gates.row_mut(row, 3 * n).fill(Block::default());
    }

    // r = σ(x·Wxr + h·Whr + br),  z = σ(x·Wxz + h·Whz + bz)
    if zeros < rows {
        (layers.gates).multiply(simd, rows - zeros, h.at(zeros), gates.at_mut(zeros, 0));
    }
    for row in 0..rows {
        let [xr, xz, _] = thirds(x.row(row, 3 * n), n);
        let [r, z, _] = thirds_mut(gates.row_mut(row, 3 * n), n);
        let (h, rh) = (h.row(row, n), reset.row_mut(row, n));
        for i in 0..n {
            let gate = sigmoid(xr[i].load(simd) + r[i].load(simd));
            r[i].store(gate);
            rh[i].store(gate * h[i].load(simd));
            z[i].store(sigmoid(xz[i].load(simd) + z[i].load(simd)));
        }
    }

    // c = tanh(x·Wxc + (r ⊗ h)·Whc + bc),  h' = z ⊗ h + (1 − z) ⊗ c
    if zeros < rows {
        (layers.candidate).multiply(
            simd,
            rows - zeros,
            reset.at(zeros),
            gates.at_mut(zeros, 2 * n),
        );
    }
    for row in 0..rows {
        let [_, _, xc] = thirds(x.row(row, 3 * n), n);
        let [_, z, c] = thirds_mut(gates.row_mut(row, 3 * n), n);
        let (h, next) = (h.row(row, n), next.row_mut(row, n));
        for i in 0..n {
            let candidate = tanh(xc[i].load(simd) + c[i].load(simd)) + FLOOR;
            c[i].store(candidate);
            next[i].store(z[i].load(simd).mul_add(h[i].load(simd) - candidate, candidate));
        }
    }
}

/// The operands of a step backward.
pub(crate) struct StepBack<'a> {
    pub rows: usize,
    pub h: View<'a>,
    /// r, z and c, as [`forward`] left them.
    pub gates: View<'a>,
    /// The gradient of h' that comes from the head; then room for products.
    pub from_head: ViewMut<'a>,
    /// The gradient of h' that comes from later steps; receives that of h.
    pub dh: ViewMut<'a>,
    /// Receives the gradients of the sums inside σ, σ and tanh.
    pub d_gates: ViewMut<'a>,
}

/// The chain rule through [`forward`], given `[Whr Whz]ᵀ` and `Whcᵀ`.
#[simd]
pub(crate) fn backward<S: Simd>(simd: S, gates_t: &Matrix, candidate_t: &Matrix, step: StepBack) {
    let StepBack { rows, h, gates, from_head: mut product, mut dh, mut d_gates } = step;
    let n = candidate_t.width();

    // Through h' = z ⊗ h + (1 − z) ⊗ c.
    for row in 0..rows {
        let [_, z, c] = thirds(gates.row(row, 3 * n), n);
        let [_, dz, dc] = thirds_mut(d_gates.row_mut(row, 3 * n), n);
        let (h, dh, from_head) = (h.row(row, n), dh.row_mut(row, n), product.row(row, n));
        for i in 0..n {
            let (z, c) = (z[i].load(simd), c[i].load(simd));
            let d = dh[i].load(simd) + from_head[i].load(simd);
            let kept = d * z;
            dz[i].store((d - kept) * z * (h[i].load(simd) - c));
            dc[i].store((d - kept) * (-c).mul_add(c, 1.0));
            dh[i].store(kept);
        }
    }

    // Through (r ⊗ h)·Whc.
    candidate_t.multiply(simd, rows, d_gates.at(0).skip(2 * n), product.at_mut(0, 0));
    for row in 0..rows {
        let (r, dr) = (gates.row(row, n), d_gates.row_mut(row, n));
        let (h, dh, d_reset) = (h.row(row, n), dh.row_mut(row, n), product.row(row, n));
        for i in 0..n {
            let (r, d) = (r[i].load(simd), d_reset[i].load(simd));
            let passed = d * r;
            dr[i].store((d - passed) * r * h[i].load(simd));
            dh[i].store(dh[i].load(simd) + passed);
        }
    }

    // Through h·Whr and h·Whz.
    gates_t.multiply(simd, rows, d_gates.at(0), product.at_mut(0, 0));
    for row in 0..rows {
        add(simd, dh.row_mut(row, n), product.row(row, n));
    }
}

#[inline(always)]
pub(crate) fn add<S: Simd>(simd: S, sum: &mut [Block], term: &[Block]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        sum.store(sum.load(simd) + term.load(simd));
    }
}
