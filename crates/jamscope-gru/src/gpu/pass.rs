//! The launches of a forward pass and of its backward pass.

use candle_core::{Result, Tensor, bail};
use jamscope::kernel::Shape;

use super::dispatch::processors;
use super::launch::Argument::{Int, Null, Read, Write};
use super::launch::{BLOCK, Launch, Sizes, output};
use crate::tensors::check_inputs;

/// The numbers of hidden units for which `all.cu` compiles the recurrence.
const WIDTHS: [usize; 3] = [32, 64, 128];

/// The three gates and the head.
const LAYERS: usize = 4;

// These follow the constants of the same names in `kernels/`.
const WARP: usize = 32;
const TILE: usize = 16;
const TEAM: usize = 4;
const PATCH: usize = 64;
const STAGE: usize = 32;

/// The shared memory that every GPU gives a block without being asked for more.
const SHARED_BYTES: usize = 48 << 10;

/// The most shares into which the gradient's slots are cut. At 64 hidden units this gives each of
/// an H100's multiprocessors about four blocks. It is fixed, so every GPU adds in the same order.
const SHARES: usize = 64;

/// Whether the kernels can run a network.
pub(crate) fn fits(shape: Shape) -> bool {
    Tiling::new(shape).is_ok()
}

/// A network's sizes in tiles, as `Packing` in `pack.cuh` counts them.
#[derive(Debug, Clone, Copy)]
struct Tiling {
    inputs: usize,
    hidden: usize,
    classes: usize,
}

impl Tiling {
    fn new(shape: Shape) -> Result<Self> {
        let with_width = |width: usize| Self {
            inputs: shape.inputs().div_ceil(TILE),
            hidden: width / TILE,
            classes: shape.classes().div_ceil(TILE),
        };
        match WIDTHS.into_iter().find(|&width| width >= shape.hidden()).map(with_width) {
            Some(tiling) if tiling.shared_bytes() <= SHARED_BYTES => Ok(tiling),
            _ => bail!("{shape:?} is too large for the fused kernels"),
        }
    }

    fn width(self) -> usize {
        self.hidden * TILE
    }

    /// Room for x, h and r ⊗ h. A split tile is as large as one of floats.
    fn shared_bytes(self) -> usize {
        (self.inputs + 2 * self.hidden) * TILE * TILE * size_of::<f32>()
    }

    fn weight_tiles(self) -> usize {
        (3 * (self.inputs + self.hidden) + self.classes) * self.hidden
    }
}

/// What a forward pass reads. Every array is contiguous.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) shape: Shape,
    pub(super) weights: &'a Tensor,
    pub(super) x: &'a Tensor,
    /// The first states, or `None` for zeros.
    pub(super) first: Option<&'a Tensor>,
    /// A factor for each sequence's first state, or `None` for ones.
    pub(super) kept: Option<&'a Tensor>,
}

#[derive(Debug)]
pub(super) struct Outputs {
    pub(super) logits: Tensor,
    pub(super) last: Tensor,
}

/// What a forward pass keeps for its backward pass.
#[derive(Debug)]
pub(super) struct Tape {
    sizes: Sizes,
    weights: Tensor,
    x: Tensor,
    states: Tensor,
    gates: Tensor,
}

#[derive(Debug)]
pub(super) struct Gradients {
    /// The gradient of the sums inside the gates, as (slots, 3 hidden).
    pub(super) sums: Tensor,
    pub(super) weights: Tensor,
    /// The squared length of the weights' gradient, as a part for each [`BLOCK`] of them.
    pub(super) squares: Tensor,
}

impl Pass<'_> {
    /// Runs the pass, and keeps nothing.
    pub(super) fn run(self) -> Result<Outputs> {
        self.forward(self.sizes()?, None)
    }

    /// Runs the pass, and keeps what its backward pass needs.
    pub(super) fn record(self) -> Result<(Outputs, Tape)> {
        let sizes @ Sizes { steps, batch, shape } = self.sizes()?;
        let device = self.x.device();
        // SAFETY: the tape is returned only after the forward kernel, which fills both.
        let (states, gates) = unsafe {
            (
                output(&[steps + 1, batch, shape.hidden()], device)?,
                output(&[4, steps, batch, shape.hidden()], device)?,
            )
        };
        let tape =
            Tape { sizes, weights: self.weights.detach(), x: self.x.detach(), states, gates };
        Ok((self.forward(sizes, Some(&tape))?, tape))
    }

    fn sizes(self) -> Result<Sizes> {
        let Self { shape, weights, x, first, kept } = self;
        check_inputs(shape, x, first)?;
        let (steps, batch, _) = x.dims3()?;
        // The kernels count steps and sequences in 32 bits, with room to round them up.
        if steps.max(batch) >= 1 << 30 {
            bail!("inputs {:?} are too large for the fused kernels", x.dims());
        }
        if weights.dims() != [shape.parameters()] || kept.is_some_and(|kept| kept.dims() != [batch])
        {
            bail!("the weights or the kept states do not fit {batch} sequences of {shape:?}");
        }
        Ok(Sizes { shape, steps, batch })
    }

    fn forward(self, sizes: Sizes, tape: Option<&Tape>) -> Result<Outputs> {
        let Sizes { shape, steps, batch } = sizes;
        let device = self.x.device();
        let tiling = Tiling::new(shape)?;
        let packed = self.pack(sizes, tiling)?;
        // A small batch leaves rows of each tile empty, so that it reaches every multiprocessor.
        let per_block = batch.div_ceil(processors(device)?).min(TILE);
        // SAFETY: `sizes` has checked the arrays that are read. Those that are written are new,
        // have the shapes in `sizes.cuh`, and are filled by this kernel.
        unsafe {
            let logits = output(&[steps, batch, shape.classes()], device)?;
            let last = output(&[batch, shape.hidden()], device)?;
            let launch = Launch {
                kernel: &format!("gru_forward_{}", tiling.width()),
                blocks: [batch.div_ceil(per_block), 1, 1],
                threads: tiling.hidden * WARP,
                shared_bytes: tiling.shared_bytes(),
                sizes,
                arguments: &[
                    Int(per_block as i32),
                    Read(self.x),
                    Read(self.weights),
                    Read(&packed),
                    self.first.map_or(Null, Read),
                    self.kept.map_or(Null, Read),
                    Write(&logits),
                    Write(&last),
                    tape.map_or(Null, |tape| Write(&tape.states)),
                    tape.map_or(Null, |tape| Write(&tape.gates)),
                ],
            };
            launch.run(device)?;
            Ok(Outputs { logits, last })
        }
    }

    fn pack(self, sizes: Sizes, tiling: Tiling) -> Result<Tensor> {
        let device = self.x.device();
        // SAFETY: `sizes` has checked the weights, and each block fills one tile of a new array.
        unsafe {
            let packed = output(&[tiling.weight_tiles(), TILE, TILE], device)?;
            let launch = Launch {
                kernel: "gru_pack",
                blocks: [tiling.weight_tiles(), 1, 1],
                threads: WARP,
                shared_bytes: 0,
                sizes,
                arguments: &[Int(tiling.hidden as i32), Read(self.weights), Write(&packed)],
            };
            launch.run(device)?;
            Ok(packed)
        }
    }
}

impl Tape {
    pub(super) fn sizes(&self) -> Sizes {
        self.sizes
    }

    pub(super) fn backward(&self, d_logits: &Tensor) -> Result<Gradients> {
        let Sizes { shape, steps, batch } = self.sizes;
        if d_logits.dims() != [steps, batch, shape.classes()] {
            bail!("a gradient of {:?} does not fit the logits", d_logits.dims());
        }
        // SAFETY: the gradient of the logits has just been checked, and the other is made to fit.
        unsafe {
            let sums = self.sums_gradient(d_logits)?;
            self.weights_gradient(d_logits, sums)
        }
    }

    /// # Safety
    /// `d_logits` must fit the tape's sizes.
    unsafe fn sums_gradient(&self, d_logits: &Tensor) -> Result<Tensor> {
        let Self { sizes, weights, states, gates, .. } = self;
        let device = weights.device();
        let width = Tiling::new(sizes.shape)?.width();
        // SAFETY: the tape's arrays fit its sizes, and the kernel fills the new one.
        unsafe {
            let sums = output(&[sizes.slots(), 3 * sizes.shape.hidden()], device)?;
            let launch = Launch {
                kernel: &format!("gru_backward_{width}"),
                blocks: [sizes.batch, 1, 1],
                threads: width * TEAM,
                shared_bytes: 0,
                sizes: *sizes,
                arguments: &[
                    Read(weights),
                    Read(states),
                    Read(gates),
                    Read(d_logits),
                    Write(&sums),
                ],
            };
            launch.run(device)?;
            Ok(sums)
        }
    }

    /// # Safety
    /// `d_logits` and `sums` must fit the tape's sizes.
    unsafe fn weights_gradient(&self, d_logits: &Tensor, sums: Tensor) -> Result<Gradients> {
        let Self { sizes, x, states, gates, .. } = self;
        let device = x.device();
        let shape = sizes.shape;
        let count = sizes.slots().div_ceil(STAGE).min(SHARES);
        let patches_down = (shape.inputs() + shape.hidden() + 1).div_ceil(PATCH);
        let patches_across = shape.hidden().max(shape.classes()).div_ceil(PATCH);
        // SAFETY: the tape's arrays fit its sizes. The patches cover every layer, so the first
        // kernel fills `shares`, from which the second fills the other two new arrays.
        unsafe {
            let shares = output(&[count, shape.parameters()], device)?;
            let arguments =
                [Read(x), Read(states), Read(gates), Read(d_logits), Read(&sums), Write(&shares)];
            let launch = Launch {
                kernel: "gru_gradient_shares",
                blocks: [patches_down * patches_across, LAYERS, count],
                threads: BLOCK,
                shared_bytes: 0,
                sizes: *sizes,
                arguments: &arguments,
            };
            launch.run(device)?;

            let weights = output(&[shape.parameters()], device)?;
            let squares = output(&[shape.parameters().div_ceil(BLOCK)], device)?;
            let arguments = [Int(count as i32), Read(&shares), Write(&weights), Write(&squares)];
            Launch::for_each(shape.parameters(), "gru_gradient", *sizes, &arguments).run(device)?;
            Ok(Gradients { sums, weights, squares })
        }
    }
}
