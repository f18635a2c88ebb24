//! Where the network is computed, and in which form.

use candle_core::Device;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Error, Form};

/// A device and a form of the cell. A model does not depend on which one trained it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Backend {
    /// The SIMD kernel.
    #[default]
    Cpu,
    /// Tensor operations on the CPU: slow, for reference.
    CpuComposed,
    /// Tensor operations on the first CUDA GPU.
    Cuda,
    /// The fused kernels on that GPU. A network that is too large for them runs as [`Self::Cuda`],
    /// which [`Gru::form`](crate::Gru::form) and [`Progress::form`](crate::Progress::form) tell.
    CudaFused,
}

impl Backend {
    /// Every back end, whether or not this build and this machine have it.
    pub const ALL: [Self; 4] = [Self::Cpu, Self::CpuComposed, Self::Cuda, Self::CudaFused];

    /// The device. Every call gives the same one, so tensors from different calls go together.
    /// A GPU runs the work of all threads in one order, so tensors may pass between threads.
    ///
    /// # Errors
    /// If it is a GPU, and the build or the machine has none. It never falls back on the CPU.
    pub fn device(self) -> Result<Device, Error> {
        match self {
            Self::Cpu | Self::CpuComposed => Ok(Device::Cpu),
            #[cfg(feature = "cuda")]
            Self::Cuda | Self::CudaFused => {
                use std::sync::LazyLock;
                static GPU: LazyLock<Result<Device, String>> =
                    LazyLock::new(|| crate::gpu::open().map_err(|error| error.to_string()));
                GPU.clone().map_err(Error::NoGpu)
            }
            #[cfg(not(feature = "cuda"))]
            Self::Cuda | Self::CudaFused => Err(Error::BuiltWithoutCuda),
        }
    }

    /// The form of the cell that it asks for.
    pub fn form(self) -> Form {
        match self {
            Self::Cpu | Self::CudaFused => Form::Fused,
            Self::CpuComposed | Self::Cuda => Form::Composed,
        }
    }
}

impl std::str::FromStr for Backend {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
