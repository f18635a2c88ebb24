//! The steps on either side of the cell: the input's projection, and the head.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::activation::softmax;
use crate::grid::{GROUP, Grid, View, blocks};
use crate::inputs::{Inputs, Selection, project_bits};
use crate::network::Layers;

/// Room to project and to classify a [`GROUP`] of rows.
#[derive(Debug, Clone)]
pub(crate) struct Margins {
    padded: Grid,
    pub projected: Grid,
    /// For each eight rows and each class, their logits.
    by_class: Vec<[f32; 8]>,
}

impl Margins {
    pub(crate) fn new(layers: &Layers) -> Self {
        Self {
            padded: Grid::zeros(GROUP, blocks(layers.shape.inputs())),
            projected: Grid::zeros(GROUP, layers.input.width()),
            by_class: vec![[0.0; 8]; GROUP / 8 * layers.shape.classes()],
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
                matrix.multiply(simd, rows.count, self.padded.at(0), self.projected.at_mut(0));
            }
            Inputs::Bits(words) => {
                let (weights, bits) =
                    ((&layers.input_rows, matrix.bias()), (words, len.div_ceil(64)));
                project_bits(simd, weights, bits, rows, &mut self.projected);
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
        let biases: &[f32] = bytemuck::cast_slice(layers.head.bias());
        // Classes are too few to fill a vector: the product runs along the state, and the softmax
        // across rows.
        for row in 0..rows.count {
            let (h, lanes) =
                (h.row(row, layers.width), &mut self.by_class[row / 8 * classes..][..classes]);
            for ((lanes, weights), bias) in
                lanes.iter_mut().zip(layers.head_columns.rows()).zip(biases)
            {
                let mut sum = f32x16::splat(simd, 0.0);
                for (h, weights) in h.iter().zip(weights) {
                    sum = h.load(simd).mul_add(weights.load(simd), sum);
                }
                lanes[row % 8] = sum.reduce_sum() + bias;
            }
        }
        for eight in 0..rows.count.div_ceil(8) {
            softmax(simd, &mut self.by_class[eight * classes..][..classes]);
        }
        // Class by class: the other order compiles to gathers, which are slow.
        for class in 0..classes {
            for (row, span) in rows.spans(classes) {
                out[span.start + class] = self.by_class[row / 8 * classes + class][row % 8];
            }
        }
    }
}
