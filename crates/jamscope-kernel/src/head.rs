//! The step after the cell: from a state to class probabilities.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::activation::softmax;
use crate::grid::{GROUP, View};
use crate::inputs::Selection;
use crate::network::Layers;

/// Classifies a [`GROUP`] of states at a time.
#[derive(Debug, Clone)]
pub(crate) struct Head {
    /// For each eight rows and each class, their logits.
    by_class: Vec<[f32; 8]>,
}

impl Head {
    pub(crate) fn new(layers: &Layers) -> Self {
        Self { by_class: vec![[0.0; 8]; GROUP / 8 * layers.shape.classes()] }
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
            let h = h.row(row, layers.width);
            let lanes = &mut self.by_class[row / 8 * classes..][..classes];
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
