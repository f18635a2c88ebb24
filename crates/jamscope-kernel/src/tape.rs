//! A batch of sequences, forward and then backward through time.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::cell::{self, Gates, Step, StepBack};
use crate::gradient::Gradient;
use crate::grid::{GROUP, Grid, LANES, View, blocks, even_ranges};
use crate::inputs::{Inputs, Selection, for_each_bit};
use crate::matrix::Matrix;
use crate::network::{Layers, Network};
use crate::projection::Projection;
use crate::weights::Part;

/// Runs a batch, and keeps what its gradient needs. Reuse a tape: it keeps its memory.
///
/// Inputs, logits and their gradients all hold the whole batch's rows for the first step, then
/// for the second, and so on.
#[derive(Debug, Default)]
pub struct Tape {
    network: Option<Network>,
    steps: usize,
    batch: usize,
    /// For each group of sequences, its first state and then one frame for each step.
    frames: Vec<Frame>,
}

#[derive(Debug)]
struct Frame {
    gates: Gates,
    state: Grid,
}

impl Tape {
    /// Runs from `states` (batch × hidden), leaves the last states there, and writes the logits.
    ///
    /// # Panics
    /// If the lengths do not agree with each other and with the network.
    pub fn forward(
        &mut self,
        network: &Network,
        inputs: Inputs,
        states: &mut [f32],
        logits: &mut [f32],
    ) {
        let layers = &*network.layers;
        let hidden = layers.shape.hidden();
        let classes = layers.shape.classes();
        let rows = inputs.rows(layers.shape, logits.len());
        let batch = states.len() / hidden;
        assert!(
            batch > 0 && batch * hidden == states.len() && rows.is_multiple_of(batch),
            "{} state values do not fit {rows} rows of {:?}",
            states.len(),
            layers.shape
        );
        self.prepare(network, rows / batch, batch);

        let mut projection = Projection::new(layers);
        let mut padded_logits = Grid::zeros(GROUP, layers.head.width());
        let sequences = self.frames.chunks_mut(self.steps + 1);
        for (group, frames) in even_ranges(batch, GROUP).zip(sequences) {
            let first = group.start;
            let rows = group.len();
            let group = Selection::adjacent(group);
            frames[0].state.gather(states, hidden, group);
            for t in 0..self.steps {
                let now = Selection { first: t * batch + first, ..group };
                let (earlier, later) = frames.split_at_mut(t + 1);
                let h = earlier[t].state.at(0);
                let Frame { gates, state } = &mut later[0];
                dispatch!(network.level, simd => {
                    projection.project(simd, layers, inputs, now);
                    let x = projection.sums.at(0);
                    let next = state.at_mut(0);
                    cell::forward(simd, layers, Step { rows, zeros: 0, x, h, next }, gates);
                    layers.head.multiply(simd, rows, state.at(0), padded_logits.at_mut(0));
                });
                padded_logits.scatter(logits, classes, now);
            }
            frames[self.steps].state.scatter(states, hidden, group);
        }
    }

    fn prepare(&mut self, network: &Network, steps: usize, batch: usize) {
        if self.network.as_ref().map(Network::shape) != Some(network.shape()) {
            self.frames.clear();
        }
        let frames = batch.div_ceil(GROUP) * (steps + 1);
        self.frames.resize_with(frames, || Frame {
            gates: Gates::new(&network.layers, GROUP),
            state: Grid::zeros(GROUP, network.layers.width),
        });
        self.network = Some(network.clone());
        self.steps = steps;
        self.batch = batch;
    }

    /// Given the last forward pass's inputs and the gradient of its logits, returns the gradient
    /// of the weights, laid out as they are, and writes that of the inputs if asked.
    ///
    /// # Panics
    /// If there was no forward pass, or the lengths differ from it.
    pub fn backward(
        &self,
        inputs: Inputs,
        d_logits: &[f32],
        mut d_inputs: Option<&mut [f32]>,
    ) -> Vec<f32> {
        let network = self.network.as_ref().expect("forward comes before backward");
        let layers = &*network.layers;
        let rows = inputs.rows(layers.shape, d_logits.len());
        assert_eq!(rows, self.steps * self.batch, "rows differ from the forward pass");

        let mut pass = Backward::new(layers);
        let input_t =
            (d_inputs.is_some()).then(|| layers.input.transposed(3 * layers.width * LANES));
        let sequences = self.frames.chunks(self.steps + 1);
        for (group, frames) in even_ranges(self.batch, GROUP).zip(sequences) {
            pass.dh.clear();
            for (t, frames) in frames.array_windows().enumerate().rev() {
                let now =
                    Selection::adjacent(t * self.batch + group.start..t * self.batch + group.end);
                dispatch!(network.level, simd => {
                    pass.step(simd, frames, (inputs, d_logits), now);
                    if let Some((input_t, out)) = input_t.as_ref().zip(d_inputs.as_deref_mut()) {
                        input_t.multiply(simd, now.count, pass.d_sums.at(0), pass.x.at_mut(0));
                        pass.x.scatter(out, layers.shape.inputs(), now);
                    }
                });
            }
        }
        pass.flatten()
    }
}

/// One backward pass: the transposed weights, the sums so far, and scratch space for a group.
struct Backward<'a> {
    layers: &'a Layers,
    recurrent_t: [Matrix; 3],
    head_t: Matrix,
    input: Gradient,
    recurrent: [Gradient; 3],
    head: Gradient,
    x: Grid,
    d_logits: Grid,
    d_sums: Grid,
    d_next: Grid,
    dh: Grid,
}

impl<'a> Backward<'a> {
    fn new(layers: &'a Layers) -> Self {
        let shape = layers.shape;
        let n = layers.width;
        Self {
            layers,
            recurrent_t: layers.recurrent.each_ref().map(|w| w.transposed(shape.hidden())),
            head_t: layers.head.transposed(shape.classes()),
            input: Gradient::of(&layers.input),
            recurrent: layers.recurrent.each_ref().map(Gradient::of),
            head: Gradient::of(&layers.head),
            x: Grid::zeros(GROUP, blocks(shape.inputs())),
            d_logits: Grid::zeros(GROUP, layers.head.width()),
            d_sums: Grid::zeros(GROUP, 3 * n),
            d_next: Grid::zeros(GROUP, n),
            dh: Grid::zeros(GROUP, n),
        }
    }

    /// Takes one group back through the step between two frames.
    #[simd]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        frames: &[Frame; 2],
        given: (Inputs, &[f32]),
        now: Selection,
    ) {
        let [before, after] = frames;
        let (inputs, d_logits) = given;
        let shape = self.layers.shape;
        let n = self.layers.width;
        let rows = now.count;

        self.d_logits.gather(d_logits, shape.classes(), now);
        let d_logits = self.d_logits.at(0);
        self.head.add_products(simd, rows, &after.state, d_logits);
        self.head.add_bias(simd, rows, d_logits);
        self.head_t.multiply_add(simd, 0..rows, d_logits, self.dh.at(0), self.d_next.at_mut(0));

        let Self { d_next, dh, d_sums, .. } = self;
        let step =
            StepBack { rows, h: before.state.at(0), gates: &after.gates, d_next, dh, d_sums };
        cell::backward(simd, &self.recurrent_t, step);

        let d = self.d_sums.at(0);
        for (gate, a) in [&before.state, &before.state, &after.gates.rh].into_iter().enumerate() {
            self.recurrent[gate].add_products(simd, rows, a, d.skip(gate * n));
        }
        self.input.add_bias(simd, rows, d);
        match inputs {
            Inputs::Dense(values) => {
                self.x.gather(values, shape.inputs(), now);
                self.input.add_products(simd, rows, &self.x, d);
            }
            Inputs::Bits(words) => {
                for (row, span) in now.spans(shape.inputs().div_ceil(64)) {
                    for_each_bit(
                        &words[span],
                        #[inline(always)]
                        |bit| self.input.add_to_row(simd, bit, d.at(row)),
                    );
                }
            }
        }
    }

    /// The sums without their padding, in the layout of the weights.
    fn flatten(&self) -> Vec<f32> {
        let shape = self.layers.shape;
        let n = self.layers.width;
        let mut flat = Vec::with_capacity(shape.parameters());
        let by_gate = |grid| [0, n, 2 * n].map(|column| Grid::at(grid, 0).skip(column));
        for part in Part::ALL {
            let runs: &[View] = match part {
                Part::Input => &by_gate(&self.input.weights),
                Part::Recurrent => &self.recurrent.each_ref().map(|gate| gate.weights.at(0)),
                Part::Bias => &by_gate(&self.input.bias),
                Part::Head => &[self.head.weights.at(0)],
                Part::HeadBias => &[self.head.bias.at(0)],
            };
            let (rows, columns) = shape.dims(part);
            for row in 0..rows {
                runs.iter()
                    .for_each(|run| flat.extend_from_slice(run.floats(row, columns / runs.len())));
            }
        }
        flat
    }
}
