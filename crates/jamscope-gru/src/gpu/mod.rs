//! The fused form on CUDA. The kernels are in `kernels/`.
//!
//! Only `driver.rs` needs a GPU. In tests, the rest also runs on CPU tensors, whose launches go to
//! the same kernels compiled for the host.

#![expect(unsafe_code, reason = "nothing can check a kernel's arguments but its caller")]

mod dispatch;
#[cfg(feature = "cuda")]
mod driver;
#[cfg(test)]
mod host;
mod launch;
mod learner;
mod op;
mod pass;
#[cfg(test)]
mod tests;

#[cfg(feature = "cuda")]
pub(crate) use {driver::open, learner::FusedLearner, op::forward, pass::fits};
