//! Encoded traces, cut into batches to train on.

use jamscope_core::{Rng, Seed};
use ndarray::{Array2, Array3};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Encoding, Error, Trace};

/// A trace as a network sees it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Examples {
    /// Slots × features.
    inputs: Array2<f32>,
    /// Each slot's class, or [`Batch::UNLABELLED`].
    labels: Vec<u32>,
}

impl Examples {
    /// Encodes a trace.
    ///
    /// # Errors
    /// If it is empty, or the encoding cannot hold it.
    pub fn new(trace: &Trace, encoding: Encoding) -> Result<Self, Error> {
        let labels = trace.labels.iter().map(|label| label.map_or(Batch::UNLABELLED, u32::from));
        Ok(Self { inputs: encoding.encode(&trace.slots)?, labels: labels.collect() })
    }

    /// The length of one input.
    pub fn features(&self) -> usize {
        self.inputs.ncols()
    }
}

/// Sequences of equal length, side by side.
#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    /// Steps × sequences × features.
    pub inputs: Array3<f32>,
    /// Steps × sequences.
    pub labels: Array2<u32>,
    /// For each sequence, whether it carries on from its place in the batch before.
    pub continues: Vec<bool>,
}

impl Batch {
    /// The label of a slot whose policy is not known. It adds nothing to a loss.
    pub const UNLABELLED: u32 = u32::MAX;

    fn blank(steps: usize, size: usize, features: usize) -> Self {
        Self {
            inputs: Array3::zeros((steps, size, features)),
            labels: Array2::from_elem((steps, size), Self::UNLABELLED),
            continues: vec![false; size],
        }
    }

    /// Fills one sequence from slot `start` on, as far as the examples last.
    fn fill(
        &mut self,
        sequence: usize,
        examples: &Examples,
        start: usize,
        copy: impl Fn(&mut [f32], &[f32]),
    ) {
        let (steps, size, features) = self.inputs.dim();
        let to = self.inputs.as_slice_mut().expect("a batch is made row-major");
        let from = examples.inputs.as_slice().expect("examples are made row-major");
        for (t, from) in from.chunks(features).skip(start).take(steps).enumerate() {
            copy(&mut to[(t * size + sequence) * features..][..features], from);
            self.labels[[t, sequence]] = examples.labels[start + t];
        }
    }
}

/// Endless batches of windows, each from a zero state. Every pass takes all the windows that the
/// traces hold, in a new order.
#[derive(Debug)]
pub struct Windows<'a> {
    traces: &'a [Examples],
    starts: Vec<WindowStart>,
    taken: usize,
    steps: usize,
    size: usize,
    rotate: bool,
    rng: Rng,
}

#[derive(Debug, Clone, Copy)]
struct WindowStart {
    trace: usize,
    slot: usize,
}

impl<'a> Windows<'a> {
    /// Batches of `size` windows of `steps` slots, the paper's P.
    ///
    /// # Errors
    /// If no trace is as long as a window.
    pub fn new(
        traces: &'a [Examples],
        steps: usize,
        size: usize,
        seed: Seed,
    ) -> Result<Self, Error> {
        let lengths = traces.iter().map(|trace| trace.labels.len());
        let windows = |(trace, len): (usize, usize)| {
            (0..(len + 1).saturating_sub(steps.max(1))).map(move |slot| WindowStart { trace, slot })
        };
        let starts: Vec<_> = lengths.clone().enumerate().flat_map(windows).collect();
        if starts.is_empty() {
            return Err(Error::TooShort { slots: lengths.max().unwrap_or(0), window: steps });
        }
        Ok(Self {
            traces,
            taken: starts.len(),
            starts,
            steps,
            size,
            rotate: false,
            rng: seed.rng(),
        })
    }

    /// Whether to shift each window of paper-encoded bits by a random number of channels, modulo
    /// the band. No built-in policy favours a channel, so this gives L times the data for free.
    #[must_use]
    pub fn rotated(self, rotate: bool) -> Self {
        Self { rotate, ..self }
    }
}

impl Iterator for Windows<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let features = self.traces[0].inputs.ncols();
        let band = if self.rotate { features / 2 } else { features };
        let mut batch = Batch::blank(self.steps, self.size, features);
        for sequence in 0..self.size {
            if self.taken == self.starts.len() {
                self.starts.shuffle(&mut self.rng);
                self.taken = 0;
            }
            let WindowStart { trace, slot } = self.starts[self.taken];
            self.taken += 1;
            let shift = if self.rotate { self.rng.random_range(0..band) } else { 0 };
            batch.fill(sequence, &self.traces[trace], slot, |to, from| {
                for (to, from) in to.chunks_mut(band).zip(from.chunks(band)) {
                    to[shift..].copy_from_slice(&from[..band - shift]);
                    to[..shift].copy_from_slice(&from[band - shift..]);
                }
            });
        }
        Some(batch)
    }
}

/// Batches that follow whole traces piece by piece, so that a network can carry its state.
/// They end when the traces do.
#[derive(Debug)]
pub struct Sequences<I> {
    traces: I,
    lanes: Vec<Lane>,
    steps: usize,
}

/// One sequence's trace, and the slot that it has come to.
#[derive(Debug, Clone, Default)]
struct Lane {
    trace: Examples,
    start: usize,
}

impl<I: Iterator<Item = Examples>> Sequences<I> {
    /// Follows `size` traces at a time, `steps` slots to a batch.
    pub fn new(traces: I, steps: usize, size: usize) -> Self {
        Self { traces, lanes: vec![Lane::default(); size], steps }
    }
}

impl<I: Iterator<Item = Examples>> Iterator for Sequences<I> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        for Lane { trace, start } in &mut self.lanes {
            if *start >= trace.labels.len() {
                *trace = self.traces.next()?;
                *start = 0;
            }
        }
        let mut batch =
            Batch::blank(self.steps, self.lanes.len(), self.lanes.first()?.trace.inputs.ncols());
        for (sequence, Lane { trace, start }) in self.lanes.iter_mut().enumerate() {
            batch.fill(sequence, trace, *start, <[f32]>::copy_from_slice);
            batch.continues[sequence] = *start > 0;
            *start += self.steps;
        }
        Some(batch)
    }
}
