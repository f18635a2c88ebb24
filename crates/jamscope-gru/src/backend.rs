//! Where the network is computed, and in which form.

use std::sync::OnceLock;

use candle_core::Device;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Error, Form};

/// A device and a form of the cell. A model does not depend on which one trained it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Backend {
    /// The SIMD kernel.
    #[default]
    Cpu,
    /// Tensor operations on the CPU: slow, for reference.
    CpuComposed,
    /// Tensor operations on the first CUDA GPU.
    Cuda,
    /// The fused kernel on that GPU. Networks too large for its chip run as [`Self::Cuda`].
    CudaFused,
}

impl Backend {
    /// Every back end, whether or not this build and this machine have it.
    pub const ALL: [Self; 4] = [Self::Cpu, Self::CpuComposed, Self::Cuda, Self::CudaFused];

    /// The device. Every call gives the same one, so tensors from different calls go together.
    ///
    /// # Errors
    /// If it is a GPU, and the build or the machine has none. It never falls back on the CPU.
    pub fn device(self) -> Result<Device, Error> {
        static GPU: OnceLock<Result<Device, String>> = OnceLock::new();
        match self {
            Self::Cpu | Self::CpuComposed => Ok(Device::Cpu),
            _ if !candle_core::utils::cuda_is_available() => Err(Error::BuiltWithoutCuda),
            Self::Cuda | Self::CudaFused => GPU
                .get_or_init(|| Device::new_cuda(0).map_err(|error| error.to_string()))
                .clone()
                .map_err(Error::NoGpu),
        }
    }

    /// The form of the cell.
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
