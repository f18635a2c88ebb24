//! Cross-entropy over the labelled slots.

use std::sync::OnceLock;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor, bail};
use jamscope::data::Batch;

use crate::fused::floats;

/// The mean cross-entropy of `logits` (steps, batch, classes) over the slots that have a label.
pub(crate) fn cross_entropy(logits: &Tensor, labels: Vec<u32>) -> Result<Tensor> {
    let logits = logits.flatten_to(1)?;
    let (slots, classes) = logits.dims2()?;
    let weight = slot_weight(&labels, slots, classes)?;
    if logits.device().is_cpu() {
        logits.apply_op1(CrossEntropy { labels, weight, gradient: OnceLock::new() })
    } else {
        composed(&logits, &labels, weight)
    }
}

/// What each labelled slot counts for in the mean, after checking that the labels fit.
pub(crate) fn slot_weight(labels: &[u32], slots: usize, classes: usize) -> Result<f32> {
    let labelled = || labels.iter().filter(|&&label| label != Batch::UNLABELLED);
    if labels.len() != slots || labelled().any(|&label| label as usize >= classes) {
        bail!("the labels do not fit {slots} slots of {classes} classes");
    }
    Ok(1.0 / labelled().count().max(1) as f32)
}

fn composed(logits: &Tensor, labels: &[u32], weight: f32) -> Result<Tensor> {
    let classes = logits.dim(1)? as u32;
    let one_hot = labels.iter().flat_map(|&label| {
        (0..classes).map(move |class| if class == label { -weight } else { 0.0 })
    });
    let targets = Tensor::from_vec(one_hot.collect(), logits.shape(), logits.device())?;
    (candle_nn::ops::log_softmax(logits, 1)? * targets)?.sum_all()
}

/// The same in one pass. On the CPU, candle's dozen operations on such short rows would cost as
/// much as a small GRU.
struct CrossEntropy {
    labels: Vec<u32>,
    weight: f32,
    gradient: OnceLock<Vec<f32>>,
}

impl CustomOp1 for CrossEntropy {
    fn name(&self) -> &'static str {
        "jamscope-cross-entropy"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut gradient = floats(storage, layout)?.to_vec();
        let mut loss = 0.0;
        for (row, &label) in gradient.chunks_mut(layout.shape().dim(1)?).zip(&self.labels) {
            let Some(&logit) = row.get(label as usize) else {
                row.fill(0.0);
                continue;
            };
            let max = row.iter().copied().fold(logit, f32::max);
            // The floor keeps the gradients of slots that are already right from going denormal.
            row.iter_mut().for_each(|value| *value = (*value - max).clamp(-25.0, 0.0).exp());
            let sum: f32 = row.iter().sum();
            loss += sum.ln() + max - logit;
            row.iter_mut().for_each(|value| *value *= self.weight / sum);
            row[label as usize] -= self.weight;
        }
        self.gradient.get_or_init(|| gradient);
        Ok((CpuStorage::F32(vec![loss * self.weight]), ().into()))
    }

    fn bwd(&self, logits: &Tensor, _: &Tensor, d_loss: &Tensor) -> Result<Option<Tensor>> {
        let scale = d_loss.to_scalar::<f32>()?;
        let gradient = self.gradient.get().into_iter().flatten();
        Tensor::from_vec(gradient.map(|d| d * scale).collect(), logits.shape(), logits.device())
            .map(Some)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;

    #[test]
    fn both_forms_agree_and_pass_over_unlabelled_slots() -> Result<()> {
        let logits = Var::new(
            &[[[1.0_f32, -2.0, 0.5], [30.0, 0.0, -30.0]], [[0.0, 0.0, 0.0], [9.0, 1.0, 2.0]]],
            &Device::Cpu,
        )?;
        let labels = [2, 1, 0, Batch::UNLABELLED];
        let fused = cross_entropy(&logits, labels.to_vec())?;
        let reference = composed(&logits.flatten_to(1)?, &labels, 1.0 / 3.0)?;
        assert!((fused.to_scalar::<f32>()? - reference.to_scalar::<f32>()?).abs() < 1e-5);

        let gradient = |loss: Tensor| {
            (loss * 2.0)?.backward()?.get(&logits).unwrap().flatten_all()?.to_vec1::<f32>()
        };
        let fused = gradient(fused)?;
        let reference = gradient(reference)?;
        assert!(fused.iter().zip(reference).all(|(a, b)| (a - b).abs() < 1e-6));
        assert_eq!(fused[9..], [0.0; 3]);
        Ok(())
    }
}
