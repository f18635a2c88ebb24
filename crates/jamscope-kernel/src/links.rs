//! Many sequences side by side, each with its own state.

use std::mem::swap;

use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::cell::{self, Gates, Step};
use crate::grid::{GROUP, Grid};
use crate::inputs::{Inputs, Selection};
use crate::margins::Margins;
use crate::network::Network;

/// Runs many sequences side by side, which is faster than a [`Stream`](crate::Stream) for each.
#[derive(Debug, Clone)]
pub struct Links {
    network: Network,
    count: usize,
    /// The states, a [`GROUP`] of links to each grid.
    groups: Vec<Grid>,
    room: Room,
}

impl Links {
    /// Starts `links` sequences from zero states.
    pub fn new(network: &Network, links: usize) -> Self {
        Self {
            network: network.clone(),
            count: links,
            groups: vec![Grid::zeros(GROUP, network.layers.width); links.div_ceil(GROUP)],
            room: Room::new(network),
        }
    }

    /// Takes the same number of steps on every link. Inputs and probabilities both hold all the
    /// rows of the first link, then all of the second, and so on.
    ///
    /// # Panics
    /// If they do not hold equally many whole rows for every link.
    pub fn run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let Some((steps, chunk)) = self.measure(inputs, probabilities) else {
            return;
        };
        let groups = self.groups.iter_mut().zip(probabilities.chunks_mut(chunk));
        for (index, (states, out)) in groups.enumerate() {
            (self.room).run(&self.network, (index, states), steps, inputs, out);
        }
    }

    /// As [`Self::run`], with the same results, on rayon's threads.
    ///
    /// # Panics
    /// As [`Self::run`].
    pub fn par_run(&mut self, inputs: Inputs, probabilities: &mut [f32]) {
        let Some((steps, chunk)) = self.measure(inputs, probabilities) else {
            return;
        };
        let network = &self.network;
        (self.groups.par_iter_mut().enumerate())
            .zip(probabilities.par_chunks_mut(chunk))
            .for_each_init(
                || Room::new(network),
                |room, (group, out)| room.run(network, group, steps, inputs, out),
            );
    }

    /// The steps to take, if any, and the probabilities that a whole group then gives.
    fn measure(&self, inputs: Inputs, probabilities: &[f32]) -> Option<(usize, usize)> {
        let (shape, links) = (self.network.shape(), self.count);
        let rows = inputs.rows(shape, probabilities.len());
        assert!(rows.is_multiple_of(links), "{links} links cannot share {rows} rows");
        (rows > 0).then(|| (rows / links, rows / links * GROUP * shape.classes()))
    }
}

/// What one thread works in.
#[derive(Debug, Clone)]
struct Room {
    next: Grid,
    gates: Gates,
    margins: Margins,
}

impl Room {
    fn new(network: &Network) -> Self {
        let layers = &network.layers;
        Self {
            next: Grid::zeros(GROUP, layers.width),
            gates: Gates::new(layers, GROUP),
            margins: Margins::new(layers),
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
        let (first, len) = (index * GROUP * steps, out.len() / layers.shape.classes());
        let inputs = inputs.slice(layers.shape, first..first + len);
        let rows = len / steps;
        for t in 0..steps {
            let links = Selection { first: t, step: steps, count: rows };
            dispatch!(network.level, simd => {
                self.margins.project(simd, layers, inputs, links);
                let (x, next) = (self.margins.projected.at(0), self.next.at_mut(0));
                let step = Step { rows, zeros: 0, x, h: states.at(0), next };
                cell::forward(simd, layers, step, &mut self.gates);
                self.margins.classify(simd, layers, self.next.at(0), out, links);
            });
            swap(states, &mut self.next);
        }
    }
}
