//! A one-layer GRU classifier in safe SIMD, forward and backward through time.
//!
//! ```
//! use jamscope_kernel::{Inputs, Network, Shape, Stream, Weights};
//!
//! let shape = Shape::new(24, 32, 5)?; // inputs, hidden units, classes
//! let values = (0..shape.parameters()).map(|i| (i as f32).sin() / 8.0);
//! let network = Network::new(&Weights::new(shape, values.collect())?);
//!
//! let mut probabilities = [0.0; 2 * 5];
//! Stream::new(&network).run(Inputs::Bits(&[0b0110, 0b1001]), &mut probabilities);
//! assert!((probabilities.iter().sum::<f32>() - 2.0).abs() < 1e-5);
//! # Ok::<(), jamscope_kernel::Error>(())
//! ```
//!
//! The cell applies its reset gate *before* the recurrent product (ONNX's
//! `linear_before_reset=0`), and is followed by a linear layer and a softmax:
//!
//! ```text
//! r  = σ(x·Wxr + h·Whr + br)
//! z  = σ(x·Wxz + h·Whz + bz)
//! c  = tanh(x·Wxc + (r ⊗ h)·Whc + bc)
//! h' = z ⊗ h + (1 − z) ⊗ c
//! p  = softmax(h'·Wy + by)
//! ```
//!
//! | to run | use |
//! |---|---|
//! | one sequence, carrying its state | [`Stream`] |
//! | many sequences side by side | [`Links`] |
//! | the last C inputs from a zero state, at every step | [`Window`] |
//! | a batch, keeping what its gradient needs | [`Tape`] |
//!
//! All four share one cell, compiled for each instruction set and chosen at run time. Arithmetic
//! is `f32` unless [`Precision::Fixed`] is asked for; σ and tanh are within 5e-7 of the true
//! functions. The `run` methods never allocate.

#![expect(
    clippy::inline_always,
    reason = "a helper takes on its caller's instruction set only if it is inlined"
)]

mod activation;
mod cell;
mod fixed;
mod gradient;
mod grid;
mod head;
mod inputs;
mod links;
mod matrix;
mod network;
mod projection;
mod rounding;
mod stream;
mod tape;
mod weights;
mod window;

pub use fearless_simd::Level;
pub use inputs::Inputs;
pub use links::Links;
pub use network::{Network, Precision};
pub use stream::Stream;
pub use tape::Tape;
pub use weights::{Error, Part, Shape, Weights};
pub use window::Window;
