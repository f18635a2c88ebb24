//! The whole sequence as one custom operation, computed by the SIMD kernel.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use candle_core::{CpuStorage, CustomOp2, Error, Layout, Result, Tensor};
use jamscope::kernel::{Inputs, Network, Shape, Tape, Weights};

/// Tapes that are not in use. Taking one again saves faulting its pages in at every batch.
pub(crate) type Tapes = Arc<Mutex<Vec<Tape>>>;

pub(crate) fn forward(
    shape: Shape,
    tapes: &Tapes,
    weights: &Tensor,
    inputs: &Tensor,
    state: &Tensor,
) -> Result<(Tensor, Tensor)> {
    let tape = lock(tapes).pop().unwrap_or_default();
    let pass =
        Arc::new(Mutex::new(Pass { tape, states: state.flatten_all()?.to_vec1()?, bits: None }));
    let op = Sequence { shape, pass: pass.clone(), tapes: tapes.clone() };
    let logits = inputs.contiguous()?.apply_op2(&weights.contiguous()?, op)?;
    let last = Tensor::from_slice(&lock(&pass).states, state.shape(), state.device())?;
    Ok((logits, last))
}

/// A custom operation has no saved context, so this one keeps its own.
struct Sequence {
    shape: Shape,
    pass: Arc<Mutex<Pass>>,
    tapes: Tapes,
}

struct Pass {
    tape: Tape,
    /// The first states, and then the last.
    states: Vec<f32>,
    /// The inputs, if they were all 0 or 1.
    bits: Option<Vec<u64>>,
}

impl CustomOp2 for Sequence {
    fn name(&self) -> &'static str {
        "jamscope-gru"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        x_layout: &Layout,
        w: &CpuStorage,
        w_layout: &Layout,
    ) -> Result<(CpuStorage, candle_core::Shape)> {
        let (x, (steps, batch, features)) = (floats(x, x_layout)?, x_layout.shape().dims3()?);
        let weights =
            Weights::new(self.shape, floats(w, w_layout)?.to_vec()).map_err(Error::wrap)?;
        let Pass { tape, states, bits } = &mut *lock(&self.pass);
        *bits = pack(x, features);
        let mut logits = vec![0.0; steps * batch * self.shape.classes()];
        tape.forward(
            &Network::new(&weights),
            bits.as_deref().map_or(Inputs::Dense(x), Inputs::Bits),
            states,
            &mut logits,
        );
        Ok((CpuStorage::F32(logits), (steps, batch, self.shape.classes()).into()))
    }

    fn bwd(
        &self,
        x: &Tensor,
        w: &Tensor,
        _: &Tensor,
        d_logits: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let pass = lock(&self.pass);
        let dense = if pass.bits.is_none() { x.flatten_all()?.to_vec1()? } else { Vec::new() };
        let inputs = pass.bits.as_deref().map_or(Inputs::Dense(&dense), Inputs::Bits);
        let mut d_x = x.track_op().then(|| vec![0.0; x.elem_count()]);
        let d_w =
            pass.tape.backward(inputs, &d_logits.flatten_all()?.to_vec1()?, d_x.as_deref_mut());
        let like = |values, like: &Tensor| Tensor::from_vec(values, like.shape(), like.device());
        Ok((d_x.map(|d_x| like(d_x, x)).transpose()?, Some(like(d_w, w)?)))
    }
}

impl Drop for Sequence {
    fn drop(&mut self) {
        lock(&self.tapes).push(std::mem::take(&mut lock(&self.pass).tape));
    }
}

/// A panic elsewhere leaves nothing half-done here: each pass overwrites its tape.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A contiguous tensor's values.
pub(crate) fn floats<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let (start, end) =
        layout.contiguous_offsets().ok_or(Error::RequiresContiguous { op: "jamscope" })?;
    Ok(&storage.as_slice()?[start..end])
}

/// The rows as bits, if every value is 0 or 1. The kernel then skips the zeros.
fn pack(values: &[f32], features: usize) -> Option<Vec<u64>> {
    let binary = |row: &[f32]| row.iter().filter(|&&v| v == 0.0 || v == 1.0).count() == row.len();
    let word = |bits: &[f32]| {
        bits.iter().enumerate().fold(0, |word, (i, &bit)| word | u64::from(bit == 1.0) << i)
    };
    values
        .chunks(256)
        .all(binary)
        .then(|| values.chunks(features).flat_map(|row| row.chunks(64).map(word)).collect())
}
