//! One launch of a kernel, and the arrays that it takes.

use candle_core::{DType, Device, Result, Tensor};
use jamscope::kernel::Shape;

/// The threads in a block of a kernel that gives each thread one element, as in `sum.cuh`.
pub(super) const BLOCK: usize = 256;

/// The sizes of a pass, which every kernel takes first. `sizes.cuh` gives the arrays' shapes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sizes {
    pub(super) shape: Shape,
    pub(super) steps: usize,
    pub(super) batch: usize,
}

impl Sizes {
    pub(super) fn slots(self) -> usize {
        self.steps * self.batch
    }

    /// The fields of `Sizes` in `sizes.cuh`.
    pub(super) fn fields(self) -> [i32; 5] {
        let Self { shape, steps, batch } = self;
        [steps, batch, shape.inputs(), shape.hidden(), shape.classes()].map(|size| size as i32)
    }
}

/// An argument after the sizes. Arrays are contiguous.
#[derive(Debug, Clone, Copy)]
pub(super) enum Argument<'a> {
    Int(i32),
    Float(f32),
    /// The fields of `Settings` in `update.cuh`.
    Settings([f32; 8]),
    /// An array of `f32` that the kernel only reads.
    Read(&'a Tensor),
    /// An array of `u32` that the kernel only reads.
    Labels(&'a Tensor),
    /// An array of `f32` that the kernel writes, and may read.
    Write(&'a Tensor),
    /// An optional array that is left out.
    Null,
}

#[derive(Debug)]
pub(super) struct Launch<'a> {
    pub(super) kernel: &'a str,
    pub(super) blocks: [usize; 3],
    pub(super) threads: usize,
    pub(super) shared_bytes: usize,
    pub(super) sizes: Sizes,
    pub(super) arguments: &'a [Argument<'a>],
}

impl<'a> Launch<'a> {
    /// A launch with a thread for each of `count` elements.
    pub(super) fn for_each(
        count: usize,
        kernel: &'a str,
        sizes: Sizes,
        arguments: &'a [Argument<'a>],
    ) -> Self {
        let blocks = [count.div_ceil(BLOCK), 1, 1];
        Self { kernel, blocks, threads: BLOCK, shared_bytes: 0, sizes, arguments }
    }
}

/// An array for a kernel to fill. Clearing it first would be one more call to the driver.
///
/// # Safety
/// Every value must be written before it is read.
pub(super) unsafe fn output(dims: &[usize], device: &Device) -> Result<Tensor> {
    if device.is_cpu() {
        // In the tests on the host, a value that was never written then shows.
        return Tensor::from_vec(vec![f32::NAN; dims.iter().product()], dims, device);
    }
    // SAFETY: the caller writes the values first.
    unsafe { Tensor::empty(dims, DType::F32, device) }
}
