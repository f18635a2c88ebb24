//! Matrix products on tiles of registers.

use std::array::from_fn;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::grid::{Block, Grid, LANES, View, ViewMut, blocks, even_ranges};

/// Weight rows taken in one turn of the innermost loop.
const UNROLL: usize = 4;

/// The map a ↦ a·W + b, packed once for the order in which products read it.
#[derive(Debug, Clone)]
pub(crate) struct Matrix {
    /// Groups of [`UNROLL`] rows in W, the last padded with zeros.
    groups: usize,
    /// W in panels one block wide, each of which is contiguous from top to bottom.
    panels: Vec<[Block; UNROLL]>,
    bias: Vec<Block>,
}

impl Matrix {
    pub(crate) fn zeros(depth: usize, width: usize) -> Self {
        let groups = depth.div_ceil(UNROLL);
        Self {
            groups,
            panels: vec![Default::default(); groups * width],
            bias: vec![Block::default(); width],
        }
    }

    /// Blocks in a row of the product.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.bias.len()
    }

    /// One block of columns, by row.
    #[inline(always)]
    pub(crate) fn panel(&self, column: usize) -> &[Block] {
        self.panels[column * self.groups..][..self.groups].as_flattened()
    }

    #[inline(always)]
    pub(crate) fn bias(&self) -> &[Block] {
        &self.bias
    }

    pub(crate) fn bias_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.bias)
    }

    /// Writes part of a row of W, from block `column` on.
    pub(crate) fn set_row(&mut self, row: usize, column: usize, values: &[f32]) {
        let cells = self.panels.as_flattened_mut();
        let at = |block: usize| (column + block) * self.groups * UNROLL + row;
        let (whole, rest) = values.as_chunks::<LANES>();
        for (block, values) in whole.iter().enumerate() {
            cells[at(block)].0 = *values;
        }
        if !rest.is_empty() {
            cells[at(whole.len())].0[..rest.len()].copy_from_slice(rest);
        }
    }

    /// The map d ↦ d·Wᵀ, which carries gradients back; `depth` values of d count.
    pub(crate) fn transposed(&self, depth: usize) -> Self {
        let mut out = Self::zeros(depth, blocks(self.groups * UNROLL));
        for (column, panel) in out.panels.chunks_mut(out.groups).enumerate() {
            for (block, rows) in panel.as_flattened_mut().chunks_mut(LANES).enumerate() {
                let source = self.panel(block)[column * LANES..].iter().take(LANES);
                for (lane, source) in source.enumerate() {
                    for (row, value) in rows.iter_mut().zip(source.0) {
                        row.0[lane] = value;
                    }
                }
            }
        }
        out
    }

    /// out = a·W + b, for `rows` rows.
    #[inline(always)]
    pub(crate) fn multiply<S: Simd>(&self, simd: S, rows: usize, a: View, mut out: ViewMut) {
        for strip in even_ranges(rows, 6) {
            let (a, out) = (a.at(strip.start), out.at_mut(strip.start, 0));
            match strip.len() {
                1 => multiply_strip::<S, 1>(simd, self, a, out),
                2 => multiply_strip::<S, 2>(simd, self, a, out),
                3 => multiply_strip::<S, 3>(simd, self, a, out),
                4 => multiply_strip::<S, 4>(simd, self, a, out),
                5 => multiply_strip::<S, 5>(simd, self, a, out),
                _ => multiply_strip::<S, 6>(simd, self, a, out),
            }
        }
    }
}

/// Covers `ROWS` rows of the product with the widest tiles that fit in registers.
#[simd]
fn multiply_strip<S: Simd, const ROWS: usize>(simd: S, w: &Matrix, a: View, mut out: ViewMut) {
    let fit = if S::f32s::LEN == LANES { 24 } else { 6 };
    let mut rows: [&[[f32; UNROLL]]; ROWS] = [&[]; ROWS];
    for (i, row) in rows.iter_mut().enumerate() {
        *row = a.floats(i, w.groups * UNROLL).as_chunks().0;
    }
    let mut column = 0;
    while 4 * ROWS <= fit && column + 4 <= w.width() {
        column += multiply_tile::<S, ROWS, 4>(simd, w, rows, column, &mut out);
    }
    while 2 * ROWS <= fit && column + 2 <= w.width() {
        column += multiply_tile::<S, ROWS, 2>(simd, w, rows, column, &mut out);
    }
    while column < w.width() {
        column += multiply_tile::<S, ROWS, 1>(simd, w, rows, column, &mut out);
    }
}

/// Computes `ROWS` × `COLUMNS` blocks of the product, and returns `COLUMNS`.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "these loops unroll into registers")]
fn multiply_tile<S: Simd, const ROWS: usize, const COLUMNS: usize>(
    simd: S,
    w: &Matrix,
    a: [&[[f32; UNROLL]]; ROWS],
    column: usize,
    out: &mut ViewMut,
) -> usize {
    // A small tile keeps several partial sums, or each addition would wait for the last.
    let partials = (UNROLL / (ROWS * COLUMNS)).max(1);
    let panels: [_; COLUMNS] = from_fn(
        #[inline(always)]
        |j| &w.panels[(column + j) * w.groups..][..w.groups],
    );
    let mut sums = [[[f32x16::splat(simd, 0.0); COLUMNS]; ROWS]; UNROLL];
    for (j, bias) in w.bias[column..][..COLUMNS].iter().enumerate() {
        for i in 0..ROWS {
            sums[0][i][j] = bias.load(simd);
        }
    }
    for group in 0..w.groups {
        macro_rules! add_row {
            ($($k:literal)*) => {$(
                for j in 0..COLUMNS {
                    let weights = panels[j][group][$k].load(simd);
                    for i in 0..ROWS {
                        let sum = &mut sums[$k % partials][i][j];
                        *sum = weights.mul_add(a[i][group][$k], *sum);
                    }
                }
            )*};
        }
        add_row!(0 1 2 3);
    }
    for i in 0..ROWS {
        for (j, block) in out.row_mut(i, column + COLUMNS)[column..].iter_mut().enumerate() {
            let mut sum = sums[0][i][j];
            for partial in 1..partials {
                sum += sums[partial][i][j];
            }
            block.store(sum);
        }
    }
    COLUMNS
}

/// The gradient of a [`Matrix`]'s weights, summed over rows.
#[derive(Debug)]
pub(crate) struct Gradient {
    depth: usize,
    width: usize,
    pub sums: Grid,
}

impl Gradient {
    pub(crate) fn of(matrix: &Matrix) -> Self {
        let (depth, width) = (matrix.groups * UNROLL, matrix.width());
        Self { depth, width, sums: Grid::zeros(depth, width) }
    }

    /// Adds aᵀ·d, where `d` is the gradient of the product with `a`, over `rows` rows.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, rows: usize, a: View, d: View) {
        add_outer_products(simd, self, rows, a, d);
    }
}

#[simd]
fn add_outer_products<S: Simd>(simd: S, gradient: &mut Gradient, rows: usize, a: View, d: View) {
    let width = gradient.width;
    for column in 0..width {
        for top in (0..gradient.depth).step_by(UNROLL) {
            let mut sums = [f32x16::splat(simd, 0.0); UNROLL];
            for (a, d) in a.rows(rows).zip(d.rows(rows)) {
                let a = &bytemuck::cast_slice::<_, [f32; UNROLL]>(a)[top / UNROLL];
                let d = d[column].load(simd);
                for (sum, &a) in sums.iter_mut().zip(a) {
                    *sum = d.mul_add(a, *sum);
                }
            }
            for (i, sum) in sums.into_iter().enumerate() {
                let block = &mut gradient.sums.row_mut(top + i, width)[column];
                block.store(block.load(simd) + sum);
            }
        }
    }
}
