//! The calls to the CUDA driver.

use candle_core::backend::BackendDevice;
use candle_core::cuda_backend::WrapErr;
use candle_core::cuda_backend::cudarc::driver::sys::{CUdevice_attribute, CUmemPool_attribute};
use candle_core::cuda_backend::cudarc::driver::{
    CudaContext, DevicePtr, LaunchConfig, PushKernelArg, result,
};
use candle_core::cuda_backend::{CudaDType, CudaDevice};
use candle_core::{Device, Result, Storage, Tensor, bail};

use super::launch::{Argument, Launch};

const TURING_PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/turing.ptx"));
const AMPERE_PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/ampere.ptx"));

/// The freed memory that stays with the process. It is a guess that covers the arrays of the
/// largest passes in the benchmarks, and leaves most of a small card to others.
const RETAINED_BYTES: u64 = 1 << 30;

/// The first GPU, with one stream that orders the work of all threads.
pub(crate) fn open() -> Result<Device> {
    // `Device::new_cuda` would give each thread a stream of its own, with nothing to order them.
    let gpu = CudaDevice::new_with_stream(0)?;
    // SAFETY: the events only order one stream against another, and this device has just one.
    unsafe { gpu.disable_event_tracking() };
    retain_freed_memory(gpu.cuda_stream().context())?;
    Ok(Device::Cuda(gpu))
}

/// By default the driver hands freed memory back at every wait, so each training step would have
/// to map its arrays again.
fn retain_freed_memory(context: &CudaContext) -> Result<()> {
    if !context.has_async_alloc() {
        return Ok(());
    }
    let threshold = CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
    let mut bytes = RETAINED_BYTES;
    // SAFETY: the context keeps its device and so the pool alive, and this attribute is a `u64`.
    unsafe {
        let pool = result::device::get_mem_pool(context.cu_device()).w()?;
        result::mem_pool::set_attribute(pool, threshold, (&raw mut bytes).cast()).w()
    }
}

pub(super) fn processors(gpu: &CudaDevice) -> Result<usize> {
    attribute(gpu, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
}

fn attribute(gpu: &CudaDevice, name: CUdevice_attribute) -> Result<usize> {
    Ok(gpu.cuda_stream().context().attribute(name).w()? as usize)
}

/// # Safety
/// As [`Launch::run`].
pub(super) unsafe fn run(launch: &Launch, gpu: &CudaDevice) -> Result<()> {
    let stream = gpu.cuda_stream();
    if stream.cu_stream() == stream.context().per_thread_stream().cu_stream() {
        bail!("the fused form needs a device from Backend::device or Device::new_cuda_with_stream");
    }
    let generation =
        attribute(gpu, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let ptx = if generation >= 8 { AMPERE_PTX } else { TURING_PTX };
    let function = gpu.get_or_load_custom_func(launch.kernel, "jamscope", ptx)?;

    let sizes = launch.sizes.fields();
    let addresses = launch.arguments.iter().map(|argument| match argument {
        Argument::Read(array) | Argument::Write(array) => address::<f32>(array, gpu),
        Argument::Labels(array) => address::<u32>(array, gpu),
        _ => Ok(0),
    });
    let addresses = addresses.collect::<Result<Vec<_>>>()?;
    let mut builder = function.builder();
    builder.arg(&sizes);
    for (argument, address) in launch.arguments.iter().zip(&addresses) {
        match argument {
            Argument::Int(value) => builder.arg(value),
            Argument::Float(value) => builder.arg(value),
            Argument::Settings(values) => builder.arg(values),
            _ => builder.arg(address),
        };
    }
    let [x, y, z] = launch.blocks.map(|count| count as u32);
    let config = LaunchConfig {
        grid_dim: (x, y, z),
        block_dim: (launch.threads as u32, 1, 1),
        shared_mem_bytes: launch.shared_bytes as u32,
    };
    // SAFETY: the caller vouches for the arguments. Every array belongs to this device, whose one
    // stream is the same in every thread, as checked above. So the kernel runs after the work that
    // wrote its inputs, and before any that reads its outputs or frees an array.
    unsafe { builder.launch(config) }.w()?;
    Ok(())
}

/// Where a tensor's first value lies on the GPU.
fn address<T: CudaDType>(array: &Tensor, gpu: &CudaDevice) -> Result<u64> {
    let (storage, layout) = array.storage_and_layout();
    match &*storage {
        Storage::Cuda(storage) if storage.device.same_device(gpu) && layout.is_contiguous() => {
            let values = storage.as_cuda_slice::<T>()?;
            let start = values.device_ptr(values.stream()).0;
            Ok(start + (layout.start_offset() * size_of::<T>()) as u64)
        }
        _ => bail!("the weights, the inputs and the state must be contiguous, on one device"),
    }
}
