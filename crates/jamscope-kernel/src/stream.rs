//! One sequence, with its state carried from step to step.

use fearless_simd::dispatch;

use crate::cell::{self, Gates, Step};
use crate::grid::{GROUP, Grid, even_ranges};
use crate::head::Head;
use crate::inputs::{Inputs, Selection};
use crate::network::Network;
use crate::projection::Projection;

/// Runs one sequence, carrying its state.
#[derive(Debug, Clone)]
pub struct Stream {
    network: Network,
    /// The carried state, then space for a group's states.
    states: Grid,
    gates: Gates,
    projection: Projection,
    head: Head,
}

impl Stream {
    /// Starts from a zero state.
    pub fn new(network: &Network) -> Self {
        let layers = &network.layers;
        Self {
            network: network.clone(),
            states: Grid::zeros(1 + GROUP, layers.width),
            gates: Gates::new(layers, 1),
            projection: Projection::new(layers),
            head: Head::new(layers),
        }
    }

    /// Returns to a zero state.
    pub fn reset(&mut self) {
        self.states.clear();
    }

    /// Takes the next steps, and writes a row of class probabilities for each.
    ///
    /// # Panics
    /// If the inputs and the probabilities do not hold equally many whole rows.
    pub fn run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let layers = &*self.network.layers;
        // Only the cell must go step by step; the projection and the head take a group at once.
        for group in even_ranges(inputs.rows(layers.shape, probabilities.len()), GROUP) {
            let group = Selection::adjacent(group);
            dispatch!(self.network.level, simd => {
                self.projection.project(simd, layers, inputs, group);
                for t in 0..group.count {
                    let (earlier, next) = self.states.split(t + 1);
                    let x = self.projection.sums.at(t);
                    let h = earlier.at(t);
                    let step = Step { rows: 1, zeros: 0, x, h, next };
                    cell::forward(simd, layers, step, &mut self.gates);
                }
                self.head.classify(simd, layers, self.states.at(1), probabilities, group);
            });
            self.states.copy_row(group.count, 0);
        }
    }
}
