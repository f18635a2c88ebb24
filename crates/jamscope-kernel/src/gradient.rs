//! The gradient of a matrix: a sum of outer products.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::grid::{Block, GROUP, Grid, LANES, View};
use crate::matrix::Matrix;

/// Rows of the gradient that are summed together, in registers.
const TILE: usize = 4;

/// The gradient of a [`Matrix`]'s weights and bias, summed over rows.
#[derive(Debug)]
pub(crate) struct Gradient {
    depth: usize,
    width: usize,
    pub weights: Grid,
    pub bias: Grid,
}

impl Gradient {
    pub(crate) fn of(matrix: &Matrix) -> Self {
        let depth = matrix.depth().next_multiple_of(TILE);
        let width = matrix.width();
        Self { depth, width, weights: Grid::zeros(depth, width), bias: Grid::zeros(1, width) }
    }

    /// Adds aᵀ·d to the weights', where `d` is the gradient of the product with `a`.
    #[simd]
    pub(crate) fn add_products<S: Simd>(&mut self, simd: S, rows: usize, a: &Grid, d: View) {
        let mut column = [Block::default(); GROUP];
        for j in 0..self.width {
            // Gathered once, the column stays in cache however far apart its rows lie.
            for (row, block) in column[..rows].iter_mut().enumerate() {
                *block = d.row(row, self.width)[j];
            }
            for top in (0..self.depth).step_by(TILE) {
                let mut sums = [f32x16::splat(simd, 0.0); TILE];
                for (a, d) in a.rows().zip(&column[..rows]) {
                    let a = a[top / LANES].0.as_chunks::<TILE>().0[top % LANES / TILE];
                    for (sum, a) in sums.iter_mut().zip(a) {
                        *sum = d.load(simd).mul_add(a, *sum);
                    }
                }
                for (i, sum) in sums.into_iter().enumerate() {
                    let block = &mut self.weights.row_mut(top + i, self.width)[j];
                    block.store(block.load(simd) + sum);
                }
            }
        }
    }

    /// Adds the rows of `d` to the bias's.
    #[inline(always)]
    pub(crate) fn add_bias<S: Simd>(&mut self, simd: S, rows: usize, d: View) {
        for row in 0..rows {
            add(simd, self.bias.row_mut(0, self.width), d.row(row, self.width));
        }
    }

    /// Adds the first row of `d` to one row of the weights', as an input of one does.
    #[inline(always)]
    pub(crate) fn add_to_row<S: Simd>(&mut self, simd: S, row: usize, d: View) {
        add(simd, self.weights.row_mut(row, self.width), d.row(0, self.width));
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut [Block], term: &[Block]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        sum.store(sum.load(simd) + term.load(simd));
    }
}
