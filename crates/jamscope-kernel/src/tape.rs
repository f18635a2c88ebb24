//! A batch of sequences, forward and then backward through time.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::cell::{self, Gates, Step, StepBack, add};
use crate::grid::{Grid, LANES, View, blocks, even_ranges};
use crate::inputs::{Inputs, Selection, for_each_bit};
use crate::margins::{GROUP, Margins};
use crate::matrix::{Gradient, Matrix};
use crate::network::{Layers, Network};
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
        let (hidden, classes) = (layers.shape.hidden(), layers.shape.classes());
        let (rows, batch) = (inputs.rows(layers.shape, logits.len()), states.len() / hidden);
        assert!(
            batch > 0 && batch * hidden == states.len() && rows.is_multiple_of(batch),
            "{} state values do not fit {rows} rows of {:?}",
            states.len(),
            layers.shape
        );
        self.prepare(network, rows / batch, batch);

        let mut margins = Margins::new(layers);
        let sequences = self.frames.chunks_mut(self.steps + 1);
        for (group, frames) in even_ranges(batch, GROUP).zip(sequences) {
            let (first, rows) = (group.start, group.len());
            let group = Selection::adjacent(group);
            frames[0].state.gather(states, hidden, group);
            for t in 0..self.steps {
                let now = Selection { first: t * batch + first, ..group };
                let (earlier, later) = frames.split_at_mut(t + 1);
                let (h, Frame { gates, state }) = (earlier[t].state.at(0), &mut later[0]);
                dispatch!(network.level, simd => {
                    margins.project(simd, layers, inputs, now);
                    let (x, next) = (margins.projected.at(0), state.at_mut(0, 0));
                    cell::forward(simd, layers, Step { rows, zeros: 0, x, h, next }, gates);
                    layers.head.multiply(simd, rows, state.at(0), margins.logits.at_mut(0, 0));
                });
                margins.logits.scatter(logits, classes, now);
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
        (self.network, self.steps, self.batch) = (Some(network.clone()), steps, batch);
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
                        input_t.multiply(simd, now.count, pass.d_gates.at(0), pass.x.at_mut(0, 0));
                        pass.x.scatter(out, layers.shape.inputs(), now);
                    }
                });
            }
        }
        pass.flatten()
    }
}

/// One backward pass: the transposed weights, the sums so far, and room for a group.
struct Backward<'a> {
    layers: &'a Layers,
    gates_t: Matrix,
    candidate_t: Matrix,
    head_t: Matrix,
    input: Gradient,
    gates: Gradient,
    candidate: Gradient,
    head: Gradient,
    bias: Grid,
    head_bias: Grid,
    x: Grid,
    d_logits: Grid,
    d_gates: Grid,
    dh: Grid,
    product: Grid,
}

impl<'a> Backward<'a> {
    fn new(layers: &'a Layers) -> Self {
        let (shape, n) = (layers.shape, layers.width);
        Self {
            layers,
            gates_t: layers.gates.transposed(n * LANES + shape.hidden()),
            candidate_t: layers.candidate.transposed(shape.hidden()),
            head_t: layers.head.transposed(shape.classes()),
            input: Gradient::of(&layers.input),
            gates: Gradient::of(&layers.gates),
            candidate: Gradient::of(&layers.candidate),
            head: Gradient::of(&layers.head),
            bias: Grid::zeros(1, 3 * n),
            head_bias: Grid::zeros(1, layers.head.width()),
            x: Grid::zeros(GROUP, blocks(shape.inputs())),
            d_logits: Grid::zeros(GROUP, layers.head.width()),
            d_gates: Grid::zeros(GROUP, 3 * n),
            dh: Grid::zeros(GROUP, n),
            product: Grid::zeros(GROUP, n),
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
        let ([before, after], (inputs, d_logits)) = (frames, given);
        let (shape, n, rows) = (self.layers.shape, self.layers.width, now.count);
        let h = before.state.at(0);

        self.d_logits.gather(d_logits, shape.classes(), now);
        let d_logits = self.d_logits.at(0);
        self.head.add(simd, rows, after.state.at(0), d_logits);
        add_rows(simd, &mut self.head_bias, self.layers.head.width(), d_logits, rows);
        self.head_t.multiply(simd, rows, d_logits, self.product.at_mut(0, 0));

        let step = StepBack {
            rows,
            h,
            gates: after.gates.gates.at(0),
            from_head: self.product.at_mut(0, 0),
            dh: self.dh.at_mut(0, 0),
            d_gates: self.d_gates.at_mut(0, 0),
        };
        cell::backward(simd, &self.gates_t, &self.candidate_t, step);

        let d = self.d_gates.at(0);
        self.gates.add(simd, rows, h, d);
        self.candidate.add(simd, rows, after.gates.reset.at(0), d.skip(2 * n));
        add_rows(simd, &mut self.bias, 3 * n, d, rows);
        match inputs {
            Inputs::Dense(values) => {
                self.x.gather(values, shape.inputs(), now);
                self.input.add(simd, rows, self.x.at(0), d);
            }
            Inputs::Bits(words) => {
                for (row, span) in now.spans(shape.inputs().div_ceil(64)) {
                    for_each_bit(
                        &words[span],
                        #[inline(always)]
                        |bit| add(simd, self.input.sums.row_mut(bit, 3 * n), d.row(row, 3 * n)),
                    );
                }
            }
        }
    }

    /// The sums without their padding, in the layout of the weights.
    fn flatten(&self) -> Vec<f32> {
        let (shape, padded) = (self.layers.shape, self.layers.width * LANES);
        let mut flat = Vec::with_capacity(shape.parameters());
        for part in Part::ALL {
            // Where each row's values lie: in which sums, and in how many runs of what length.
            let (hidden, classes) = (shape.hidden(), shape.classes());
            let sources: &[_] = match part {
                Part::Input => &[(&self.input.sums, 3, hidden)],
                Part::Recurrent => {
                    &[(&self.gates.sums, 2, hidden), (&self.candidate.sums, 1, hidden)]
                }
                Part::Bias => &[(&self.bias, 3, hidden)],
                Part::Head => &[(&self.head.sums, 1, classes)],
                Part::HeadBias => &[(&self.head_bias, 1, classes)],
            };
            for row in 0..shape.dims(part).0 {
                for &(sums, runs, len) in sources {
                    for start in (0..runs).map(|run| run * padded) {
                        flat.extend_from_slice(&sums.floats(row, start + len)[start..]);
                    }
                }
            }
        }
        flat
    }
}

#[inline(always)]
fn add_rows<S: Simd>(simd: S, sum: &mut Grid, width: usize, terms: View, rows: usize) {
    for row in 0..rows {
        add(simd, sum.row_mut(0, width), terms.row(row, width));
    }
}
