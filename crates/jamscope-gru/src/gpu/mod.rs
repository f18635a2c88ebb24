//! The whole sequence as one custom operation on CUDA. The kernels are in `gru.cu`.
//!
//! What needs no GPU is in this file, so that it can be tested with the kernels run on the host.

#[cfg(test)]
mod host;
#[cfg(feature = "cuda")]
mod op;

use candle_core::{Result, Tensor};
use jamscope::kernel::Shape;
#[cfg(feature = "cuda")]
pub(crate) use op::forward;

/// The sequences that one thread takes, as `ROWS` in `gru.cu`.
const ROWS: usize = 8;
/// The most threads in a block. At this many, a thread may have all the registers that it can use.
const MAX_THREADS: usize = 256;

/// The geometry of both kernels.
#[derive(Debug, Clone, Copy)]
struct Launch {
    blocks: usize,
    /// A block has a thread for each hidden unit in each of its groups of [`ROWS`] sequences.
    groups: usize,
    forward_bytes: usize,
    backward_bytes: usize,
}

impl Launch {
    /// The largest blocks that fit in shared memory and still leave one for each processor, or
    /// `None` if the weights do not fit on the chip at all.
    fn plan(shape: Shape, batch: usize, processors: usize, shared_bytes: usize) -> Option<Self> {
        let (inputs, n, classes) = (shape.inputs(), shape.hidden(), shape.classes());
        let with = |groups: usize| Self {
            blocks: batch.div_ceil(groups * ROWS),
            groups,
            forward_bytes: 4
                * (groups * ROWS * (inputs + 2 * n) + (inputs + n) * 3 * n + n * classes),
            backward_bytes: 4 * (groups * ROWS * (classes + 3 * n) + 3 * n * n + n * classes),
        };
        let most = (MAX_THREADS / n).min(batch.div_ceil(ROWS * processors));
        (1..=most)
            .rev()
            .map(with)
            .find(|launch| launch.forward_bytes.max(launch.backward_bytes) <= shared_bytes)
    }
}

/// What the forward kernel keeps for the backward one; `gru.cu` gives the shapes.
#[derive(Debug, Clone)]
struct Saved {
    states: Tensor,
    gates: Tensor,
}

impl Saved {
    /// The gradient of the flat weights, from that of the gates' sums (rows, 3 hidden).
    fn weight_gradient(&self, x: &Tensor, d_logits: &Tensor, d_sums: &Tensor) -> Result<Tensor> {
        let (steps, n) = (x.dim(0)?, self.states.dim(2)?);
        let rows = |tensor: &Tensor| tensor.flatten_to(1);
        let (h, next) =
            (rows(&self.states.narrow(0, 0, steps)?)?, rows(&self.states.narrow(0, 1, steps)?)?);
        let (rh, d_logits) = ((rows(&self.gates.get(0)?)? * &h)?, rows(d_logits)?);
        let columns = |start, len| d_sums.narrow(1, start, len)?.contiguous();
        let recurrent = [h.t()?.matmul(&columns(0, 2 * n)?)?, rh.t()?.matmul(&columns(2 * n, n)?)?];
        let parts = [
            rows(x)?.t()?.matmul(d_sums)?,
            Tensor::cat(&recurrent, 1)?,
            d_sums.sum(0)?,
            next.t()?.matmul(&d_logits)?,
            d_logits.sum(0)?,
        ];
        Tensor::cat(&parts.iter().map(Tensor::flatten_all).collect::<Result<Vec<_>>>()?, 0)
    }
}
