//! Cutting a user's traces into endless, varied pieces to train on.

use jamscope::data::Trace;
use jamscope::{Seed, class};
use rand::RngExt;

/// The slots that a relational model follows before its state starts afresh.
pub(crate) const TRACE_SLOTS: usize = 512;

/// Endless excerpts from random places in the traces. Each spell of a policy loses up to half its
/// slots from its end, which varies the time between switches.
pub(crate) fn excerpts(traces: &[Trace], seed: Seed) -> impl Iterator<Item = Trace> + Send {
    let mut rng = seed.rng();
    let total = traces.iter().map(|trace| trace.slots.len()).sum::<usize>();
    std::iter::repeat_with(move || {
        let mut traces = traces;
        let mut at = rng.random_range(0..total);
        while at >= traces[0].slots.len() {
            at -= traces[0].slots.len();
            traces = &traces[1..];
        }
        let trace = &traces[0];
        let mut excerpt = Trace::default();
        let mut spells = trace.labels[at..].chunk_by(|a, b| a == b);
        let mut cut = false;
        while let Some(spell) = spells.next().filter(|_| excerpt.slots.len() < TRACE_SLOTS) {
            let start = excerpt.slots.len();
            let kept =
                rng.random_range(spell.len().div_ceil(2)..=spell.len()).min(TRACE_SLOTS - start);
            excerpt.slots.extend_from_slice(&trace.slots[at..at + kept]);
            excerpt.labels.extend_from_slice(&spell[..kept]);
            // A reaction to a slot that was cut out would teach the wrong thing.
            excerpt.labels[start].take_if(|&mut label| {
                cut && trace.classes[usize::from(label)] == class::DELAYED_REACTIVE
            });
            at += spell.len();
            cut = kept < spell.len();
        }
        excerpt
    })
}
