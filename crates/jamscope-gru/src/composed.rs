//! Equation (2) of the paper, in tensor operations.

use candle_core::{Result, Tensor};
use candle_nn::ops::sigmoid;
use jamscope::kernel::Part;

/// Runs `inputs` (steps, batch, inputs) from the state `h`; returns the logits and the last state.
pub(crate) fn forward(
    part: impl Fn(Part) -> Result<Tensor>,
    inputs: &Tensor,
    mut h: Tensor,
) -> Result<(Tensor, Tensor)> {
    let by_gate = |matrix| -> Result<[Tensor; 3]> {
        let gates = part(matrix)?.chunk(3, 1)?;
        Ok([gates[0].contiguous()?, gates[1].contiguous()?, gates[2].contiguous()?])
    };
    let [w_xr, w_xz, w_xc] = by_gate(Part::Input)?;
    let [w_hr, w_hz, w_hc] = by_gate(Part::Recurrent)?;
    let [b_r, b_z, b_c] = by_gate(Part::Bias)?;

    let (steps, batch, _) = inputs.dims3()?;
    let mut states = Vec::with_capacity(steps);
    for t in 0..steps {
        let x = inputs.get(t)?.contiguous()?;
        let r = sigmoid(&(x.matmul(&w_xr)? + h.matmul(&w_hr)?)?.broadcast_add(&b_r)?)?;
        let z = sigmoid(&(x.matmul(&w_xz)? + h.matmul(&w_hz)?)?.broadcast_add(&b_z)?)?;
        let c = (x.matmul(&w_xc)? + (r * &h)?.matmul(&w_hc)?)?.broadcast_add(&b_c)?.tanh()?;
        h = ((&z * &h)? + ((1.0 - &z)? * c)?)?;
        states.push(h.clone());
    }
    let logits = Tensor::cat(&states, 0)?
        .matmul(&part(Part::Head)?)?
        .broadcast_add(&part(Part::HeadBias)?)?;
    Ok((logits.reshape((steps, batch, ()))?, h.detach()))
}
