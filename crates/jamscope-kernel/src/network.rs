//! Weights packed for the products.

use std::sync::Arc;

use fearless_simd::Level;

use crate::grid::{LANES, blocks};
use crate::matrix::Matrix;
use crate::weights::{Part, Shape, Weights};

/// Weights that are ready to run. Clones share them.
#[derive(Debug, Clone)]
pub struct Network {
    pub(crate) level: Level,
    pub(crate) layers: Arc<Layers>,
}

impl Network {
    /// Packs the weights, to run on the best instruction set that this processor has.
    pub fn new(weights: &Weights) -> Self {
        Self { level: Level::new(), layers: Arc::new(Layers::new(weights)) }
    }

    /// Runs on another instruction set, to test or compare it.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The sizes.
    pub fn shape(&self) -> Shape {
        self.layers.shape
    }
}

/// Each gate is padded to whole blocks with zero weights, so that padding stays at zero.
#[derive(Debug)]
pub(crate) struct Layers {
    pub shape: Shape,
    /// Blocks in a state, and in each gate.
    pub width: usize,
    /// `[Wxr Wxz Wxc]` and `[br bz bc]`
    pub input: Matrix,
    /// `[Whr Whz]`
    pub gates: Matrix,
    /// `Whc`
    pub candidate: Matrix,
    /// `Wy` and `by`
    pub head: Matrix,
}

impl Layers {
    fn new(weights: &Weights) -> Self {
        let shape = weights.shape();
        let (hidden, classes) = (shape.hidden(), shape.classes());
        let width = blocks(hidden);
        // Each row of these parts is three runs of `hidden` values, one for each gate.
        let runs = |part| {
            (weights.part(part).chunks(hidden).enumerate()).map(|(i, run)| (i / 3, i % 3, run))
        };

        let mut input = Matrix::zeros(shape.inputs(), 3 * width);
        for (row, gate, run) in runs(Part::Input) {
            input.set_row(row, gate * width, run);
        }
        for (_, gate, run) in runs(Part::Bias) {
            input.bias_mut()[gate * width * LANES..][..hidden].copy_from_slice(run);
        }

        let mut gates = Matrix::zeros(hidden, 2 * width);
        let mut candidate = Matrix::zeros(hidden, width);
        for (row, gate, run) in runs(Part::Recurrent) {
            match gate {
                2 => candidate.set_row(row, 0, run),
                _ => gates.set_row(row, gate * width, run),
            }
        }

        let mut head = Matrix::zeros(hidden, blocks(classes));
        for (row, values) in weights.part(Part::Head).chunks(classes).enumerate() {
            head.set_row(row, 0, values);
        }
        head.bias_mut().fill(f32::MIN);
        head.bias_mut()[..classes].copy_from_slice(weights.part(Part::HeadBias));

        Self { shape, width, input, gates, candidate, head }
    }
}
