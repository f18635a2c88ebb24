//! How tensors must fit a network's shape.

use candle_core::{Result, Tensor, bail};
use jamscope::kernel::{Part, Shape};

/// Checks that a pass has at least one slot, and that its tensors fit the network and each other.
pub(crate) fn check_inputs(shape: Shape, inputs: &Tensor, state: Option<&Tensor>) -> Result<()> {
    let (steps, batch, features) = inputs.dims3()?;
    if steps * batch == 0 || features != shape.inputs() {
        bail!("inputs {:?} do not fit {shape:?}", inputs.dims());
    }
    if let Some(state) = state.filter(|state| state.dims() != [batch, shape.hidden()]) {
        bail!("a state {:?} does not fit {batch} sequences of {shape:?}", state.dims());
    }
    Ok(())
}

/// One matrix of the flat weights.
pub(crate) fn part(shape: Shape, weights: &Tensor, part: Part) -> Result<Tensor> {
    let range = shape.range(part);
    weights.narrow(0, range.start, range.len())?.reshape(shape.dims(part))
}
