//! The paper's encoding: L bits for the users' channels, then L for the jammer's.

use jamscope_sim::Slot;

use crate::{Cause, Error};

/// The places of the ones among a slot's 2L bits. `index` numbers the slot in the error.
///
/// # Errors
/// If a cell is unobserved: a zero would pass it off as free.
#[inline]
pub fn ones(slot: &Slot, index: u64) -> Result<impl Iterator<Item = usize>, Error> {
    let channels = slot.channels();
    if slot.observed.len() < channels {
        return Err(Cause::Unobserved(index).into());
    }
    Ok(slot.users.iter().chain(slot.jammed.iter().map(move |channel| channels + channel)))
}
