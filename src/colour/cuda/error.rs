//! What can go wrong with a GPU.

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

use crate::error::Error;

/// Why the GPUs cannot count.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no NVIDIA driver was found; install one")]
    NoDriver,
    #[error("no CUDA device is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES")]
    NoDevice,
    #[error(
        "the NVIDIA driver is too old; install one for CUDA 13.0 or later (release 580 and up)"
    )]
    OldDriver,
    #[error(
        "GPU {0} is too old: it needs compute capability 7.5 or later; hide it with CUDA_VISIBLE_DEVICES"
    )]
    OldDevice(usize),
    #[error("GPU {device} has {} MiB of memory free, but this size needs {} MiB", free >> 20, needed.div_ceil(1 << 20))]
    TooLittleMemory { device: usize, free: usize, needed: usize },
    #[error("GPU {0} failed its self-check against the processor, so nothing was counted on it")]
    SelfCheck(usize),
    #[error("a 32-bit counter on the GPU would have wrapped; count this size on the processor")]
    Overflow,
    #[error("the GPU ran out of memory; stop other programs that use it")]
    OutOfMemory,
    #[error("the GPU failed with {0:?}")]
    Driver(CUresult),
}

impl From<DriverError> for GpuError {
    fn from(DriverError(code): DriverError) -> Self {
        match code {
            CUresult::CUDA_ERROR_STUB_LIBRARY => GpuError::NoDriver,
            CUresult::CUDA_ERROR_NO_DEVICE => GpuError::NoDevice,
            CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => GpuError::OldDriver,
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => GpuError::OutOfMemory,
            code => GpuError::Driver(code),
        }
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        GpuError::from(error).into()
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::NoDriver
            | GpuError::NoDevice
            | GpuError::OldDriver
            | GpuError::OldDevice(_) => Error::NoGpu(error.to_string()),
            _ => Error::Gpu(error.to_string()),
        }
    }
}
