//! What the comparisons of one form with another share, here and in `src/gpu/tests.rs`.

use candle_core::{Device, Result, Tensor};
use jamscope::data::Batch;
use jamscope::kernel::Shape;
use jamscope::sim::Rng;
use ndarray::{Array2, Array3};
use rand::RngExt;

pub(crate) fn shape(inputs: usize, hidden: usize, classes: usize) -> Shape {
    Shape::new(inputs, hidden, classes).unwrap()
}

/// A tensor of values between −1 and 1.
pub(crate) fn draw(dims: &[usize], rng: &mut Rng, device: &Device) -> Result<Tensor> {
    let values = (0..dims.iter().product()).map(|_| rng.random_range(-1.0..1.0)).collect();
    Tensor::from_vec::<_, f32>(values, dims, device)
}

/// A batch of random inputs and labels, in which one slot has no label.
pub(crate) fn draw_batch(shape: Shape, steps: usize, continues: Vec<bool>, rng: &mut Rng) -> Batch {
    let size = continues.len();
    let inputs =
        Array3::from_shape_simple_fn((steps, size, shape.inputs()), || rng.random_range(-1.0..1.0));
    let mut labels =
        Array2::from_shape_simple_fn((steps, size), || rng.random_range(0..shape.classes() as u32));
    labels[[0, 0]] = Batch::UNLABELLED;
    Batch { inputs, labels, continues }
}

pub(crate) fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

#[track_caller]
pub(crate) fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < tolerance, "{what}: {found} is not {expected}");
    }
}
