//! The steps on either side of the cell: the input's projection, and the head.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::activation::softmax;
use crate::grid::{Grid, View, blocks};
use crate::inputs::{Inputs, Selection, project_bits};
use crate::network::Layers;

/// Rows that are worked on together: enough to fill the tiles, few enough to stay in cache.
pub(crate) const GROUP: usize = 36;

/// Room to project and to classify a [`GROUP`] of rows.
#[derive(Debug, Clone)]
pub(crate) struct Margins {
    pub padded: Grid,
    pub projected: Grid,
    pub logits: Grid,
}

impl Margins {
    pub(crate) fn new(layers: &Layers) -> Self {
        Self {
            padded: Grid::zeros(GROUP, blocks(layers.shape.inputs())),
            projected: Grid::zeros(GROUP, layers.input.width()),
            logits: Grid::zeros(GROUP, layers.head.width()),
        }
    }

    /// Puts x·Wx + b in `projected`.
    #[simd]
    pub(crate) fn project<S: Simd>(
        &mut self,
        simd: S,
        layers: &Layers,
        x: Inputs,
        rows: Selection,
    ) {
        let (matrix, len) = (&layers.input, layers.shape.inputs());
        match x {
            Inputs::Dense(values) => {
                self.padded.gather(values, len, rows);
                let out = self.projected.at_mut(0, 0);
                matrix.multiply(simd, rows.count, self.padded.at(0), out);
            }
            Inputs::Bits(words) => {
                for (row, span) in rows.spans(len.div_ceil(64)) {
                    let out = self.projected.row_mut(row, matrix.width());
                    project_bits(simd, matrix, &words[span], out);
                }
            }
        }
    }

    /// Writes softmax(h·Wy + by) to the selected rows of `out`.
    #[simd]
    pub(crate) fn classify<S: Simd>(
        &mut self,
        simd: S,
        layers: &Layers,
        h: View,
        out: &mut [f32],
        rows: Selection,
    ) {
        let classes = layers.shape.classes();
        (layers.head).multiply(simd, rows.count, h, self.logits.at_mut(0, 0));
        for row in 0..rows.count {
            let logits = self.logits.floats_mut(row, classes.next_multiple_of(8));
            softmax(simd, logits.as_chunks_mut().0);
        }
        self.logits.scatter(out, classes, rows);
    }
}

impl Grid {
    /// Fills the first rows from the selected rows of `values`, which are `len` long.
    #[inline(always)]
    pub(crate) fn gather(&mut self, values: &[f32], len: usize, rows: Selection) {
        for (row, span) in rows.spans(len) {
            self.set_row(row, &values[span]);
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
