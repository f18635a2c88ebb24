//! The two forms in which the cell is computed.

use candle_core::Device;
use jamscope::kernel::Shape;

/// How the cell is computed. Both forms give the same function and the same gradients.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// From tensor operations, step by step. It is the readable reference, and runs on any device.
    Composed,
    /// As one custom operation over the whole sequence, where the device has one that fits.
    Fused,
}

impl Form {
    /// This form if the device has it for such a network, and otherwise the composed one.
    #[cfg_attr(not(feature = "cuda"), expect(unused_variables, reason = "the CPU takes any shape"))]
    pub(crate) fn or_composed(self, shape: Shape, device: &Device) -> Self {
        match device {
            Device::Cpu => self,
            #[cfg(feature = "cuda")]
            Device::Cuda(_) if crate::gpu::fits(shape) => self,
            _ => Self::Composed,
        }
    }
}
