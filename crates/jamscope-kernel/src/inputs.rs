//! Bit and dense inputs.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::grid::{Block, Grid};
use crate::weights::Shape;

/// Rows of input, one after another.
#[derive(Debug, Clone, Copy)]
pub enum Inputs<'a> {
    /// Each row is `inputs.div_ceil(64)` words, and input i is bit `i % 64` of word `i / 64`;
    /// the bits left over must be clear. Only the set bits cost time.
    Bits(&'a [u64]),
    /// Each row is `inputs` values.
    Dense(&'a [f32]),
}

impl Inputs<'_> {
    /// Counts the rows, and checks that `outputs` values make one output for each.
    pub(crate) fn rows(self, shape: Shape, outputs: usize) -> usize {
        let (len, per_row) = match self {
            Self::Bits(words) => (words.len(), shape.inputs().div_ceil(64)),
            Self::Dense(values) => (values.len(), shape.inputs()),
        };
        let rows = outputs / shape.classes();
        assert!(
            rows * per_row == len && rows * shape.classes() == outputs,
            "{len} input elements and {outputs} outputs are not equally many rows of {shape:?}"
        );
        rows
    }

    /// A run of rows.
    pub(crate) fn slice(self, shape: Shape, rows: Range<usize>) -> Self {
        let scaled = |len: usize| rows.start * len..rows.end * len;
        match self {
            Self::Bits(words) => Self::Bits(&words[scaled(shape.inputs().div_ceil(64))]),
            Self::Dense(values) => Self::Dense(&values[scaled(shape.inputs())]),
        }
    }
}

/// Which of the caller's rows a group stands for: `count` of them, `step` apart.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Selection {
    pub first: usize,
    pub step: usize,
    pub count: usize,
}

impl Selection {
    #[inline(always)]
    pub(crate) fn adjacent(rows: Range<usize>) -> Self {
        Self { first: rows.start, step: 1, count: rows.len() }
    }

    /// Each row's place in the group, and its span in a slice whose rows are `len` long.
    #[inline(always)]
    pub(crate) fn spans(self, len: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..self.count).map(move |row| {
            let start = (self.first + row * self.step) * len;
            (row, start..start + len)
        })
    }
}

impl Grid {
    /// Fills the first rows from the selected rows of `values`, which are `len` long.
    #[inline(always)]
    pub(crate) fn gather(&mut self, values: &[f32], len: usize, rows: Selection) {
        for (row, span) in rows.spans(len) {
            self.set_row(row, 0, &values[span]);
        }
    }

    /// The reverse of [`Self::gather`].
    #[inline(always)]
    pub(crate) fn scatter(&self, values: &mut [f32], len: usize, rows: Selection) {
        for (row, span) in rows.spans(len) {
            values[span].copy_from_slice(self.floats(row, len));
        }
    }
}

/// Calls `visit` with the index of each set bit.
#[inline(always)]
pub(crate) fn for_each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// out = bits·W + b, for the selected rows of bits, given W row by row.
#[inline(always)]
pub(crate) fn project_bits<S: Simd>(
    simd: S,
    (w, bias): (&Grid, &[Block]),
    bits: (&[u64], usize),
    rows: Selection,
    out: &mut Grid,
) {
    // A row is three gates wide, so at most one run of three blocks is left over.
    let sixes = bias.len() / 6;
    for column in (0..sixes).map(|index| 6 * index) {
        sum_rows::<S, 6>(simd, (w, bias), bits, rows, column, out);
    }
    if 6 * sixes < bias.len() {
        sum_rows::<S, 3>(simd, (w, bias), bits, rows, 6 * sixes, out);
    }
}

/// Adds to the bias one row of weights for each set bit, over `N` blocks from `column` on.
#[inline(always)]
fn sum_rows<S: Simd, const N: usize>(
    simd: S,
    (w, bias): (&Grid, &[Block]),
    (words, len): (&[u64], usize),
    rows: Selection,
    column: usize,
    out: &mut Grid,
) {
    let w = w.at(0).skip(column);
    let bias = &bias[column..][..N];
    for (row, span) in rows.spans(len) {
        let mut sums = [Block::default().load(simd); N];
        for (sum, bias) in sums.iter_mut().zip(bias) {
            *sum = bias.load(simd);
        }
        for_each_bit(
            &words[span],
            #[inline(always)]
            |bit| {
                for (sum, weights) in sums.iter_mut().zip(w.row(bit, N)) {
                    *sum += weights.load(simd);
                }
            },
        );
        for (block, sum) in out.row_mut(row, column + N)[column..].iter_mut().zip(sums) {
            block.store(sum);
        }
    }
}
