//! Many sequences side by side, each with its own state.

use std::mem::swap;

use fearless_simd::dispatch;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::cell::{self, Gates, Step};
use crate::grid::{Block, GROUP, Grid};
use crate::head::Head;
use crate::inputs::{Inputs, Selection};
use crate::network::Network;
use crate::projection::Projection;

/// Runs many sequences side by side, which is faster than a [`Stream`](crate::Stream) for each.
#[derive(Debug, Clone)]
pub struct Links {
    network: Network,
    count: usize,
    /// The states, a [`GROUP`] of links to each grid.
    groups: Vec<Grid>,
    scratch: Scratch,
}

impl Links {
    /// Starts `links` sequences from zero states.
    pub fn new(network: &Network, links: usize) -> Self {
        Self {
            network: network.clone(),
            count: links,
            groups: vec![Grid::zeros(GROUP, network.layers.width); links.div_ceil(GROUP)],
            scratch: Scratch::new(network),
        }
    }

    /// Returns every link to a zero state.
    pub fn reset(&mut self) {
        self.groups.iter_mut().for_each(Grid::clear);
    }

    /// Returns one link to a zero state.
    ///
    /// # Panics
    /// If there is no such link.
    pub fn reset_link(&mut self, link: usize) {
        assert!(link < self.count, "there is no link {link} among {}", self.count);
        let state = self.groups[link / GROUP].row_mut(link % GROUP, self.network.layers.width);
        state.fill(Block::default());
    }

    /// Takes the same number of steps on every link. Inputs and probabilities both hold all the
    /// rows of the first link, then all of the second, and so on.
    ///
    /// # Panics
    /// If they do not hold equally many whole rows for every link.
    pub fn run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let Some(steps) = self.steps(inputs, probabilities) else { return };
        let chunk = steps * GROUP * self.network.shape().classes();
        let groups = self.groups.iter_mut().zip(probabilities.chunks_mut(chunk));
        for (index, (states, out)) in groups.enumerate() {
            self.scratch.run(&self.network, (index, states), steps, inputs, out);
        }
    }

    /// As [`Self::run`], with the same results, on rayon's threads.
    ///
    /// # Panics
    /// As [`Self::run`].
    #[cfg(feature = "parallel")]
    pub fn par_run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let Some(steps) = self.steps(inputs, probabilities) else { return };
        let chunk = steps * GROUP * self.network.shape().classes();
        let network = &self.network;
        (self.groups.par_iter_mut().enumerate())
            .zip(probabilities.par_chunks_mut(chunk))
            .for_each_init(
                || Scratch::new(network),
                |scratch, (group, out)| scratch.run(network, group, steps, inputs, out),
            );
    }

    /// The steps to take on each link, if there are any.
    fn steps(&self, inputs: Inputs, probabilities: &[f32]) -> Option<usize> {
        let shape = self.network.shape();
        let links = self.count;
        let rows = inputs.rows(shape, probabilities.len());
        assert!(rows.is_multiple_of(links), "{links} links cannot share {rows} rows");
        (rows > 0).then(|| rows / links)
    }
}

/// What one thread works in.
#[derive(Debug, Clone)]
struct Scratch {
    next: Grid,
    gates: Gates,
    projection: Projection,
    head: Head,
}

impl Scratch {
    fn new(network: &Network) -> Self {
        let layers = &network.layers;
        Self {
            next: Grid::zeros(GROUP, layers.width),
            gates: Gates::new(layers, GROUP),
            projection: Projection::new(layers),
            head: Head::new(layers),
        }
    }

    /// Takes one group of links through all its steps, while its states are in cache.
    fn run(
        &mut self,
        network: &Network,
        (index, states): (usize, &mut Grid),
        steps: usize,
        inputs: Inputs,
        out: &mut [f32],
    ) {
        let layers = &*network.layers;
        let first = index * GROUP * steps;
        let len = out.len() / layers.shape.classes();
        let inputs = inputs.slice(layers.shape, first..first + len);
        let rows = len / steps;
        for t in 0..steps {
            let links = Selection { first: t, step: steps, count: rows };
            dispatch!(network.level, simd => {
                self.projection.project(simd, layers, inputs, links);
                let x = self.projection.sums.at(0);
                let next = self.next.at_mut(0);
                let step = Step { rows, zeros: 0, x, h: states.at(0), next };
                cell::forward(simd, layers, step, &mut self.gates);
                self.head.classify(simd, layers, self.next.at(0), out, links);
            });
            swap(states, &mut self.next);
        }
    }
}
