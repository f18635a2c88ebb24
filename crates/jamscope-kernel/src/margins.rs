//! The steps on either side of the cell: the input's projection, and the head.

use fearless_simd::Simd;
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
    pub logits: Grid,
    /// For each eight rows and each class, their logits.
    by_class: Vec<[f32; 8]>,
}

impl Margins {
    pub(crate) fn new(layers: &Layers) -> Self {
        Self {
            padded: Grid::zeros(GROUP, blocks(layers.shape.inputs())),
            projected: Grid::zeros(GROUP, layers.input.width()),
            logits: Grid::zeros(GROUP, layers.head.width()),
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
        layers.head.multiply(simd, rows.count, h, self.logits.at_mut(0));
        // Classes are few, so the lanes of a vector are given to rows.
        for row in 0..rows.count {
            let lanes = &mut self.by_class[row / 8 * classes..][..classes];
            lanes
                .iter_mut()
                .zip(self.logits.floats(row, classes))
                .for_each(|(lanes, &logit)| lanes[row % 8] = logit);
        }
        for eight in 0..rows.count.div_ceil(8) {
            softmax(simd, &mut self.by_class[eight * classes..][..classes]);
        }
        for (row, span) in rows.spans(classes) {
            let lanes = &self.by_class[row / 8 * classes..][..classes];
            out[span].iter_mut().zip(lanes).for_each(|(p, lanes)| *p = lanes[row % 8]);
        }
    }
}
