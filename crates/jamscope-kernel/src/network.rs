//! Weights packed for the products.

use std::sync::Arc;

use fearless_simd::Level;

use crate::grid::{Grid, blocks};
use crate::matrix::Matrix;
use crate::rounding::fixed_matrices;
use crate::weights::{Part, Shape, Weights};

/// How the recurrent products are computed. All else is always in `f32`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// In `f32`.
    #[default]
    Float,
    /// In 16-bit fixed point, which is faster. It runs [`Weights::rounded`], and rounds each state
    /// to within 2⁻¹⁶ as it enters a product; the state that is carried on is not rounded.
    Fixed,
}

impl std::str::FromStr for Precision {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "float" => Ok(Self::Float),
            "fixed" => Ok(Self::Fixed),
            _ => Err("expected `float` or `fixed`"),
        }
    }
}

/// Weights that are ready to run. Clones share them.
#[derive(Debug, Clone)]
pub struct Network {
    pub(crate) level: Level,
    pub(crate) layers: Arc<Layers>,
}

impl Network {
    /// Packs the weights, to run on the best instruction set that this processor has.
    pub fn new(weights: &Weights) -> Self {
        Self::with_precision(weights, Precision::Float)
    }

    /// As [`Self::new`], in either precision.
    pub fn with_precision(weights: &Weights, precision: Precision) -> Self {
        let fixed = (precision == Precision::Fixed).then(|| fixed_matrices(weights));
        Self { level: Level::new(), layers: Arc::new(Layers { fixed, ..Layers::new(weights) }) }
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
    /// The same weights row by row, for inputs that are bits.
    pub input_rows: Grid,
    /// `Whr`, `Whz` and `Whc`
    pub recurrent: [Matrix; 3],
    /// The same in fixed point, if that is what the cell runs on.
    pub fixed: Option<[Matrix; 3]>,
    /// `Wy` and `by`
    pub head: Matrix,
    /// The same weights, with a row for each class.
    pub head_columns: Grid,
}

impl Layers {
    fn new(weights: &Weights) -> Self {
        let shape = weights.shape();
        let hidden = shape.hidden();
        let classes = shape.classes();
        let width = blocks(shape.hidden());
        // A part whose rows are runs of `len` values, with each run padded to whole blocks.
        let padded = |part, len| {
            let (rows, columns) = shape.dims(part);
            let mut grid = Grid::zeros(rows, columns / len * blocks(len));
            for (row, values) in weights.part(part).chunks(columns).enumerate() {
                values
                    .chunks(len)
                    .enumerate()
                    .for_each(|(i, run)| grid.set_row(row, i * blocks(len), run));
            }
            grid
        };
        let input_rows = padded(Part::Input, hidden);
        let recurrent = padded(Part::Recurrent, hidden);
        let mut head_columns = Grid::zeros(classes, width);
        for class in 0..classes {
            let column = weights.part(Part::Head)[class..].iter().step_by(classes);
            head_columns.set_row(class, 0, &column.copied().collect::<Vec<_>>());
        }
        Self {
            shape,
            head_columns,
            width,
            input: Matrix::new(input_rows.at(0), shape.inputs(), 3 * width)
                .with_bias(padded(Part::Bias, hidden)),
            input_rows,
            fixed: None,
            recurrent: [0, 1, 2]
                .map(|gate| Matrix::new(recurrent.at(0).skip(gate * width), hidden, width)),
            head: Matrix::new(padded(Part::Head, classes).at(0), hidden, blocks(classes))
                .with_bias(padded(Part::HeadBias, classes)),
        }
    }
}
