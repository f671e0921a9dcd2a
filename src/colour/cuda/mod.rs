//! The colour join on CUDA devices.
//!
//! A thread writes a batch's [`description`], and takes a free [`workspace`]: a stream on some device,
//! with memory of its own. The kernels of `kernels.cu` do the rest. A device has two workspaces, so that
//! it has work while a thread collects one's results.

mod block_size;
mod counter;
mod description;
mod device;
#[allow(unsafe_code)]
mod driver;
mod error;
mod memory;
mod self_check;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[allow(unsafe_code)]
mod workspace;

pub use counter::Gpus;
