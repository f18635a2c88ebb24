//! A sliding window: every output reads the last C inputs from a zero state.

use std::mem::swap;

use fearless_simd::dispatch;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::cell::{self, Gates, Step};
use crate::grid::{GROUP, Grid, even_ranges};
use crate::head::Head;
use crate::inputs::{Inputs, Selection};
use crate::network::Network;
use crate::projection::Projection;
use crate::weights::{Error, check_size};

/// Runs one sequence so that each output reads only the last C inputs (fewer at the start).
///
/// The C windows that an input falls in advance together, as staggered states that share its
/// projection.
#[derive(Debug, Clone)]
pub struct Window {
    network: Network,
    len: usize,
    /// Row i has read the last i inputs, so row 0 is always zero.
    states: Grid,
    next: Grid,
    /// The states that have read a whole window, for a group of steps.
    finished: Grid,
    gates: Gates,
    projection: Projection,
    head: Head,
}

impl Window {
    /// Checks a window's length.
    ///
    /// # Errors
    /// If it is zero or over 4,096.
    pub fn check_len(len: usize) -> Result<usize, Error> {
        check_size("slots in a window", len, 4096)
    }

    /// Starts with windows of `len` inputs.
    ///
    /// # Errors
    /// As [`Self::check_len`].
    pub fn new(network: &Network, len: usize) -> Result<Self, Error> {
        let layers = &network.layers;
        let states = Grid::zeros(Self::check_len(len)? + 1, layers.width);
        Ok(Self {
            network: network.clone(),
            len,
            next: states.clone(),
            states,
            finished: Grid::zeros(GROUP, layers.width),
            gates: Gates::new(layers, len),
            projection: Projection::new(layers),
            head: Head::new(layers),
        })
    }

    /// Forgets every input so far.
    pub fn reset(&mut self) {
        self.states.clear();
    }

    /// Takes the next steps, and writes a row of class probabilities for each.
    ///
    /// # Panics
    /// If the inputs and the probabilities do not hold equally many whole rows.
    pub fn run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let layers = &*self.network.layers;
        let rows = self.len;
        let width = layers.width;
        for group in even_ranges(inputs.rows(layers.shape, probabilities.len()), GROUP) {
            let group = Selection::adjacent(group);
            dispatch!(self.network.level, simd => {
                self.projection.project(simd, layers, inputs, group);
                for t in 0..group.count {
                    let x = self.projection.sums.at(t).repeated();
                    let next = self.next.at_mut(1);
                    let step = Step { rows, zeros: 1, x, h: self.states.at(0), next };
                    cell::forward(simd, layers, step, &mut self.gates);
                    swap(&mut self.states, &mut self.next);
                    self.finished.row_mut(t, width).copy_from_slice(self.states.row(rows, width));
                }
                self.head.classify(simd, layers, self.finished.at(0), probabilities, group);
            });
        }
    }

    /// As [`Self::run`], on rayon's threads. The results do not depend on their number.
    ///
    /// # Panics
    /// As [`Self::run`].
    #[cfg(feature = "parallel")]
    pub fn par_run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let shape = self.network.shape();
        let len = self.len;
        let classes = shape.classes();
        let steps = inputs.rows(shape, probabilities.len());
        // Each piece rereads one window to find its states, which costs under 2% at this length.
        let piece = 64 * len;
        if steps <= piece || rayon::current_num_threads() == 1 {
            return self.run(inputs, probabilities);
        }
        let resume = |at: usize| {
            let mut window = self.clone();
            let before = at.saturating_sub(len)..at;
            let mut unused = vec![0.0; before.len() * classes];
            window.run(inputs.slice(shape, before), &mut unused);
            window
        };
        let pieces = probabilities.par_chunks_mut(piece * classes).with_max_len(1);
        pieces.enumerate().for_each(|(index, out)| {
            let start = index * piece;
            resume(start).run(inputs.slice(shape, start..start + out.len() / classes), out);
        });
        *self = resume(steps);
    }
}
