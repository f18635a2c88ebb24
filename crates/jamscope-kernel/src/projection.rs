//! The step before the cell: the input's share of the gates' sums.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::grid::{GROUP, Grid, blocks};
use crate::inputs::{Inputs, Selection, project_bits};
use crate::network::Layers;

/// Projects a [`GROUP`] of inputs at a time.
#[derive(Debug, Clone)]
pub(crate) struct Projection {
    padded: Grid,
    pub sums: Grid,
}

impl Projection {
    pub(crate) fn new(layers: &Layers) -> Self {
        Self {
            padded: Grid::zeros(GROUP, blocks(layers.shape.inputs())),
            sums: Grid::zeros(GROUP, layers.input.width()),
        }
    }

    /// Puts x·Wx + b in `sums`.
    #[simd]
    pub(crate) fn project<S: Simd>(
        &mut self,
        simd: S,
        layers: &Layers,
        x: Inputs,
        rows: Selection,
    ) {
        let matrix = &layers.input;
        let len = layers.shape.inputs();
        match x {
            Inputs::Dense(values) => {
                self.padded.gather(values, len, rows);
                matrix.multiply(simd, rows.count, self.padded.at(0), self.sums.at_mut(0));
            }
            Inputs::Bits(words) => {
                let weights = (&layers.input_rows, matrix.bias());
                let bits = (words, len.div_ceil(64));
                project_bits(simd, weights, bits, rows, &mut self.sums);
            }
        }
    }
}
