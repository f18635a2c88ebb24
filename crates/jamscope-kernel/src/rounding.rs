//! Rounding the recurrent weights to 16-bit fixed point.

use crate::fixed::ONE;
use crate::grid::{Grid, blocks};
use crate::matrix::Matrix;
use crate::weights::{Part, Weights};

impl Weights {
    /// The nearest weights that [`Precision::Fixed`](crate::Precision::Fixed) holds exactly. Each
    /// recurrent weight moves by under 1/32,000 of the sum of the sizes in its column.
    #[must_use]
    pub fn rounded(&self) -> Self {
        let shape = self.shape();
        let steps = steps(self);
        let mut values = self.values().to_vec();
        for (weight, step) in
            values[shape.range(Part::Recurrent)].iter_mut().zip(steps.iter().cycle())
        {
            *weight = (*weight / step).round() * step;
        }
        // Only a weight next to `f32::MAX` could have been rounded up to infinity.
        Self::new(shape, values).unwrap_or_else(|_| self.clone())
    }
}

/// For each recurrent column, the finest power of two in whose multiples each weight fits 16 bits,
/// and the product with any state fits 32.
fn steps(weights: &Weights) -> Vec<f32> {
    let columns = 3 * weights.shape().hidden();
    let step = |column: usize| {
        let fits = |step: &f32| {
            let sizes = weights.part(Part::Recurrent)[column..]
                .iter()
                .step_by(columns)
                .map(|w| (w / step).round().abs());
            sizes.clone().all(|size| size <= ONE) && sizes.sum::<f32>() <= 2.0 * ONE
        };
        (-24..127)
            .map(|power| f32::from_bits(((power + 127) as u32) << 23))
            .find(fits)
            .unwrap_or(f32::MAX)
    };
    (0..columns).map(step).collect()
}

/// `Whr`, `Whz` and `Whc`, with each two rows packed into one.
pub(crate) fn fixed_matrices(weights: &Weights) -> [Matrix; 3] {
    let hidden = weights.shape().hidden();
    let steps = steps(weights);
    let depth = hidden.div_ceil(2);
    let width = blocks(hidden);
    [0, 1, 2].map(|gate| {
        let steps = &steps[gate * hidden..][..hidden];
        let mut pairs = Grid::zeros(depth, width);
        for (row, values) in weights.part(Part::Recurrent).chunks(3 * hidden).enumerate() {
            let halves: &mut [[i16; 2]] = bytemuck::cast_slice_mut(pairs.row_mut(row / 2, width));
            for ((pair, weight), step) in halves.iter_mut().zip(&values[gate * hidden..]).zip(steps)
            {
                pair[row % 2] = (weight / step).round() as i16;
            }
        }
        let mut scales = Grid::zeros(1, width);
        scales.set_row(0, 0, &steps.iter().map(|step| step / ONE).collect::<Vec<_>>());
        Matrix::new(pairs.at(0), depth, width).with_scales(scales)
    })
}
