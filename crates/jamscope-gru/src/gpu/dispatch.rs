//! Sends a launch to the GPU or, in tests, to the kernels compiled for the host.

use candle_core::{Device, Result, bail};

use super::launch::Launch;

impl Launch<'_> {
    /// Queues the kernel, after all earlier work on the device.
    ///
    /// # Safety
    /// The arguments, their sizes and the geometry must be those that the kernel's source asks for.
    /// No other thread may use an array that is written until this returns.
    pub(super) unsafe fn run(&self, device: &Device) -> Result<()> {
        match device {
            #[cfg(feature = "cuda")]
            // SAFETY: the caller makes the same promises.
            Device::Cuda(gpu) => unsafe { super::driver::run(self, gpu) },
            #[cfg(test)]
            Device::Cpu => super::host::run(self),
            _ => bail!("the fused kernels cannot run on {device:?}"),
        }
    }
}

/// The multiprocessors that a launch can spread over.
pub(super) fn processors(device: &Device) -> Result<usize> {
    match device {
        #[cfg(feature = "cuda")]
        Device::Cuda(gpu) => super::driver::processors(gpu),
        #[cfg(test)]
        Device::Cpu => Ok(super::host::PROCESSORS),
        _ => bail!("the fused kernels cannot run on {device:?}"),
    }
}
