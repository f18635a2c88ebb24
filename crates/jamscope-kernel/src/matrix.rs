//! Matrix products on tiles of registers.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::fixed;
use crate::grid::{Block, Grid, LANES, View, ViewMut, blocks, even_ranges};

/// The most partial sums into which a product is split.
const PARTIALS: usize = 4;

/// The map a ↦ a·W + b, packed once for the order in which products read it.
#[derive(Debug, Clone)]
pub(crate) struct Matrix {
    depth: usize,
    /// The depth with rows of zeros, up to a multiple of [`PARTIALS`].
    padded: usize,
    width: usize,
    /// W in panels one block wide, each of which is contiguous from top to bottom.
    panels: Vec<Block>,
    bias: Grid,
    /// If W is in [fixed point](fixed), what a unit of each column's sum is worth.
    scales: Option<Grid>,
}

impl Matrix {
    fn zeros(depth: usize, width: usize) -> Self {
        let padded = depth.next_multiple_of(PARTIALS);
        Self {
            depth,
            padded,
            width,
            panels: vec![Block::default(); padded * width],
            bias: Grid::zeros(1, width),
            scales: None,
        }
    }

    /// Packs the first `depth` rows and `width` blocks of `w`, with no bias.
    pub(crate) fn new(w: View, depth: usize, width: usize) -> Self {
        let mut matrix = Self::zeros(depth, width);
        for (column, panel) in matrix.panels.chunks_mut(matrix.padded).enumerate() {
            for (row, block) in panel[..depth].iter_mut().enumerate() {
                *block = w.row(row, width)[column];
            }
        }
        matrix
    }

    pub(crate) fn with_bias(self, bias: Grid) -> Self {
        Self { bias, ..self }
    }

    pub(crate) fn with_scales(self, scales: Grid) -> Self {
        Self { scales: Some(scales), ..self }
    }

    /// States in the form that this square matrix multiplies.
    #[inline(always)]
    pub(crate) fn operand<'a, S: Simd>(
        &self,
        simd: S,
        states: View<'a>,
        rows: usize,
        narrowed: &'a mut Grid,
    ) -> View<'a> {
        if self.scales.is_none() {
            return states;
        }
        fixed::narrow(simd, states, rows, self.width, narrowed);
        narrowed.at(0)
    }

    /// Rows in W.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// Blocks in a row of the product.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) fn bias(&self) -> &[Block] {
        self.bias.flat(1)
    }

    #[inline(always)]
    fn panel(&self, column: usize) -> &[Block] {
        &self.panels[column * self.padded..][..self.padded]
    }

    /// The map d ↦ d·Wᵀ, which carries gradients back; `depth` values of d count.
    pub(crate) fn transposed(&self, depth: usize) -> Self {
        let mut out = Self::zeros(depth, blocks(self.depth));
        for (column, panel) in out.panels.chunks_mut(out.padded).enumerate() {
            for (block, rows) in panel.chunks_mut(LANES).enumerate() {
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
    pub(crate) fn multiply<S: Simd>(&self, simd: S, rows: usize, a: View, out: ViewMut) {
        self.multiply_add(simd, 0..rows, a, self.bias.at(0).repeated(), out);
    }

    /// out = a·W + base, in the rows up to the end of `rows`. Before its start, `a` must be zero.
    #[inline(always)]
    pub(crate) fn multiply_add<S: Simd>(
        &self,
        simd: S,
        rows: Range<usize>,
        a: View,
        base: View,
        mut out: ViewMut,
    ) {
        for row in 0..rows.start {
            out.row_mut(row, self.width).copy_from_slice(base.row(row, self.width));
        }
        for strip in even_ranges(rows.len(), 6) {
            let first = rows.start + strip.start;
            let a = a.at(first);
            let base = base.at(first);
            let out = out.at_mut(first);
            match strip.len() {
                1 => multiply_strip::<S, 1>(simd, self, a, base, out),
                2 => multiply_strip::<S, 2>(simd, self, a, base, out),
                3 => multiply_strip::<S, 3>(simd, self, a, base, out),
                4 => multiply_strip::<S, 4>(simd, self, a, base, out),
                5 => multiply_strip::<S, 5>(simd, self, a, base, out),
                _ => multiply_strip::<S, 6>(simd, self, a, base, out),
            }
        }
    }
}

#[inline(always)]
fn multiply_strip<S: Simd, const ROWS: usize>(
    simd: S,
    w: &Matrix,
    a: View,
    base: View,
    out: ViewMut,
) {
    match &w.scales {
        None => cover::<S, ROWS, false>(simd, w, &[], a, base, out),
        Some(scales) => cover::<S, ROWS, true>(simd, w, scales.flat(1), a, base, out),
    }
}

/// Covers `ROWS` rows of the product with the widest tiles that fit in registers.
#[simd]
fn cover<S: Simd, const ROWS: usize, const FIXED: bool>(
    simd: S,
    w: &Matrix,
    scales: &[Block],
    a: View,
    base: View,
    mut out: ViewMut,
) {
    let fit = if S::f32s::LEN == LANES { 24 } else { 6 };
    let mut rows: [&[f32]; ROWS] = [&[]; ROWS];
    for (i, row) in rows.iter_mut().enumerate() {
        *row = a.floats(i, w.padded);
    }
    let mut column = 0;
    macro_rules! tiles {
        ($($columns:literal)*) => {$(
            while $columns * ROWS <= fit && w.width - column >= $columns {
                let sums = tile::<S, ROWS, $columns, FIXED>(simd, w, rows, column);
                for (i, sums) in sums.into_iter().enumerate() {
                    let base = &base.row(i, w.width)[column..][..$columns];
                    let out = &mut out.row_mut(i, w.width)[column..][..$columns];
                    for (j, sum) in sums.into_iter().enumerate() {
                        let base = base[j].load(simd);
                        out[j].store(if FIXED {
                            fixed::widen(sum, scales[column + j].load(simd), base)
                        } else {
                            base + sum
                        });
                    }
                }
                column += $columns;
            }
        )*};
    }
    tiles!(4 2 1);
}

/// `ROWS` × `COLUMNS` blocks of a·W, from block `column` on.
#[inline(always)]
fn tile<S: Simd, const ROWS: usize, const COLUMNS: usize, const FIXED: bool>(
    simd: S,
    w: &Matrix,
    a: [&[f32]; ROWS],
    column: usize,
) -> [[f32x16<S>; COLUMNS]; ROWS] {
    // A small tile of floats keeps several partial sums, or each addition would wait for the last.
    let partials = if FIXED { 1 } else { (PARTIALS / (ROWS * COLUMNS)).max(1) };
    let panels: [_; COLUMNS] = from_fn(
        #[inline(always)]
        |j| w.panel(column + j),
    );
    let mut sums = [[[f32x16::splat(simd, 0.0); COLUMNS]; ROWS]; PARTIALS];
    for turn in 0..w.padded / partials {
        for (partial, sums) in sums[..partials].iter_mut().enumerate() {
            let k = turn * partials + partial;
            for j in 0..COLUMNS {
                let weights = panels[j][k].load(simd);
                for i in 0..ROWS {
                    let a = a[i][k];
                    let sum = &mut sums[i][j];
                    *sum = if FIXED && ROWS * COLUMNS >= PARTIALS {
                        fixed::fused_mul_add(weights, a, *sum)
                    } else if FIXED {
                        fixed::mul_add(weights, a, *sum)
                    } else {
                        weights.mul_add(a, *sum)
                    };
                }
            }
        }
    }
    let [mut total, rest @ ..] = sums;
    for partial in &rest[..partials - 1] {
        for (total, &partial) in total.as_flattened_mut().iter_mut().zip(partial.as_flattened()) {
            *total += partial;
        }
    }
    total
}
