//! The whole sequence as one operation in candle's graph.

use candle_core::{CpuStorage, CudaStorage, CustomOp2, Layout, Result, Storage, Tensor, bail};
use jamscope::kernel::{Part, Shape};

use super::pass::{Outputs, Pass, Tape};

/// The logits and the last state, from `state` or else from zeros.
pub(crate) fn forward(
    shape: Shape,
    weights: &Tensor,
    inputs: &Tensor,
    state: Option<&Tensor>,
) -> Result<(Tensor, Tensor)> {
    let weights = &weights.contiguous()?;
    let x = &inputs.contiguous()?;
    let first = state.map(Tensor::contiguous).transpose()?;
    let pass = Pass { shape, weights, x, first: first.as_ref(), kept: None };
    if weights.track_op() || x.track_op() {
        let (Outputs { logits, last }, tape) = pass.record()?;
        Ok((x.apply_op2(weights, Recorded { logits, tape })?, last))
    } else {
        let Outputs { logits, last } = pass.run()?;
        Ok((logits, last))
    }
}

/// Joins a pass that has already run to the graph. An operation can return only one array, and a
/// pass makes several.
struct Recorded {
    logits: Tensor,
    tape: Tape,
}

impl Recorded {
    fn copy_logits(&self) -> Result<Storage> {
        let (storage, layout) = self.logits.storage_and_layout();
        storage.try_clone(layout)
    }
}

impl CustomOp2 for Recorded {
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
        let Storage::Cpu(copy) = self.copy_logits()? else { bail!("the logits are on a GPU") };
        Ok((copy, self.logits.shape().clone()))
    }

    fn cuda_fwd(
        &self,
        _: &CudaStorage,
        _: &Layout,
        _: &CudaStorage,
        _: &Layout,
    ) -> Result<(CudaStorage, candle_core::Shape)> {
        let Storage::Cuda(copy) = self.copy_logits()? else { bail!("the logits are not on a GPU") };
        Ok((copy, self.logits.shape().clone()))
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _: &Tensor,
        d_logits: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let gradients = self.tape.backward(&d_logits.contiguous()?)?;
        let d_x = x.track_op().then(|| {
            let w_x =
                crate::tensors::part(self.tape.sizes().shape, &weights.detach(), Part::Input)?;
            gradients.sums.matmul(&w_x.t()?)?.reshape(x.shape())
        });
        Ok((d_x.transpose()?, Some(gradients.weights)))
    }
}
