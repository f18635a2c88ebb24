//! Launching the kernels.

use candle_core::cuda_backend::WrapErr;
use candle_core::cuda_backend::cudarc::driver::sys::{CUdevice_attribute, CUfunction_attribute};
use candle_core::cuda_backend::cudarc::driver::{LaunchConfig, PushKernelArg};
use candle_core::{
    CpuStorage, CudaStorage, CustomOp2, DType, Layout, Result, Storage, Tensor, bail,
};
use jamscope::kernel::{Part, Shape};

use super::{Launch, Saved};

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/gru.ptx"));

/// The logits and the last state, or `None` if the network is too large for the chip.
pub(crate) fn forward(
    shape: Shape,
    weights: &Tensor,
    inputs: &Tensor,
    state: &Tensor,
) -> Result<Option<(Tensor, Tensor)>> {
    let (device, (steps, batch, _)) = (inputs.device(), inputs.dims3()?);
    let stream = device.as_cuda_device()?.cuda_stream();
    let attribute = |name| stream.context().attribute(name).w().map(|value| value as usize);
    let processors = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let shared_bytes =
        attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
    // The kernels count steps and sequences in 32 bits.
    let plan =
        Launch::plan(shape, batch, processors, shared_bytes).filter(|_| steps.max(batch) < 1 << 29);
    let Some(launch) = plan else { return Ok(None) };

    let (n, save) = (shape.hidden(), weights.track_op() || inputs.track_op());
    let zeros = |dims: &[usize]| Tensor::zeros(dims, DType::F32, device);
    let kept = |dims: &[usize]| zeros(if save { dims } else { &[1] });
    let (logits, last) = (zeros(&[steps, batch, shape.classes()])?, zeros(&[batch, n])?);
    let saved =
        Saved { states: kept(&[steps + 1, batch, n])?, gates: kept(&[3, steps, batch, n])? };
    let (inputs, weights) = (inputs.contiguous()?, weights.contiguous()?);

    let arrays =
        [&inputs, &weights, &state.contiguous()?, &logits, &last, &saved.states, &saved.gates];
    let numbers = [usize::from(save), steps, batch, shape.inputs(), n, shape.classes()];
    launch.run("gru_forward", launch.forward_bytes, n, &arrays, &numbers)?;
    let logits = if save {
        inputs.apply_op2(&weights, Sequence { shape, launch, logits, saved })?
    } else {
        logits
    };
    Ok(Some((logits, last)))
}

impl Launch {
    /// Launches a kernel on contiguous arrays of `f32`, which must have the sizes that `numbers` say.
    fn run(
        &self,
        name: &str,
        shared_bytes: usize,
        hidden: usize,
        arrays: &[&Tensor],
        numbers: &[usize],
    ) -> Result<()> {
        let function =
            arrays[0].device().as_cuda_device()?.get_or_load_custom_func(name, "jamscope", PTX)?;
        function
            .set_attribute(
                CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                shared_bytes as i32,
            )
            .w()?;
        let storages: Vec<_> = arrays.iter().map(|array| array.storage_and_layout()).collect();
        let views = storages.iter().map(|(storage, layout)| match &**storage {
            Storage::Cuda(storage) => {
                Ok(storage.as_cuda_slice::<f32>()?.slice(layout.start_offset()..))
            }
            _ => bail!("the weights, the inputs and the state must all be on the GPU"),
        });
        let views = views.collect::<Result<Vec<_>>>()?;
        let numbers: Vec<i32> = numbers.iter().map(|&number| number as i32).collect();

        let mut builder = function.builder();
        views.iter().for_each(|view| _ = builder.arg(view));
        numbers.iter().for_each(|number| _ = builder.arg(number));
        let config = LaunchConfig {
            grid_dim: (self.blocks as u32, 1, 1),
            block_dim: (hidden as u32, self.groups as u32, 1),
            shared_mem_bytes: shared_bytes as u32,
        };
        #[expect(unsafe_code, reason = "the driver cannot check a kernel's arguments")]
        // SAFETY: both callers pass the arguments of `gru.cu`'s signature in order. `Gru` has checked
        // the shapes of those that are read, and those that are written were just made, so nothing
        // else refers to them. candle runs all work on one stream, which orders the accesses.
        unsafe { builder.launch(config) }.w()?;
        Ok(())
    }
}

/// Joins a forward pass that has been launched to candle's graph.
struct Sequence {
    shape: Shape,
    launch: Launch,
    logits: Tensor,
    saved: Saved,
}

impl CustomOp2 for Sequence {
    fn name(&self) -> &'static str {
        "jamscope-gru"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, candle_core::Shape)> {
        bail!("this form of the operation is made only for tensors on a GPU")
    }

    fn cuda_fwd(
        &self,
        _: &CudaStorage,
        _: &Layout,
        _: &CudaStorage,
        _: &Layout,
    ) -> Result<(CudaStorage, candle_core::Shape)> {
        let (storage, layout) = self.logits.storage_and_layout();
        match storage.try_clone(layout)? {
            Storage::Cuda(copy) => Ok((copy, layout.shape().clone())),
            _ => bail!("the logits are not on the GPU"),
        }
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _: &Tensor,
        d_logits: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let Self { shape, launch, saved, .. } = self;
        let ((steps, batch, inputs), n) = (x.dims3()?, shape.hidden());
        let (d_logits, d_sums) = (
            d_logits.contiguous()?,
            Tensor::zeros((steps * batch, 3 * n), DType::F32, x.device())?,
        );
        let arrays = [&d_logits, weights, &saved.states, &saved.gates, &d_sums];
        launch.run(
            "gru_backward",
            launch.backward_bytes,
            n,
            &arrays,
            &[steps, batch, inputs, n, shape.classes()],
        )?;

        let w_x = || {
            weights.detach().narrow(0, 0, shape.range(Part::Input).end)?.reshape((inputs, 3 * n))
        };
        let d_x = x.track_op().then(|| d_sums.matmul(&w_x()?.t()?)?.reshape(x.shape()));
        Ok((d_x.transpose()?, Some(saved.weight_gradient(&x.detach(), &d_logits, &d_sums)?)))
    }
}
