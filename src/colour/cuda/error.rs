//! What can go wrong with a GPU.

use crate::error::Error;

/// Why the GPUs cannot count.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no NVIDIA driver was found; install one")]
    NoDriver,
    #[error("no CUDA device is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES")]
    NoDevice,
    #[error(
        "the NVIDIA driver is too old; install one for CUDA 12.0 or later (release 525 and up)"
    )]
    OldDriver,
    #[error("NVIDIA's library and its kernel module differ in version; restart the machine")]
    DriverMismatch,
    #[error(
        "NVIDIA's forward-compatible library does not support this GPU; take cuda-compat off the library path"
    )]
    NotCompatible,
    #[error(
        "the NVIDIA driver cannot start, since the host lacks address space; lift any limit of ulimit -v"
    )]
    NoAddressSpace,
    #[error("the NVIDIA driver cannot start ({0}); check nvidia-smi")]
    CannotStart(String),
    #[error(
        "GPU {0} is too old: it needs compute capability 7.0 or later; hide it with CUDA_VISIBLE_DEVICES"
    )]
    OldDevice(i32),
    #[error("GPU {device} has {} MiB of memory free, but this size needs {} MiB", free >> 20, needed.div_ceil(1 << 20))]
    TooLittleMemory { device: i32, free: usize, needed: usize },
    #[error("NQUEENS_GPU_SHAPE is {asked:?}, but GPU {device} has the shapes {known}")]
    NoSuchShape { device: i32, asked: String, known: String },
    #[error("GPU {0} failed its self-check against the processor, so nothing was counted on it")]
    SelfCheck(i32),
    #[error(
        "a 32-bit counter on the GPU wrapped, or lost a count; count this piece on the processor"
    )]
    Overflow,
    #[error("the GPU ran out of memory; stop other programs that use it")]
    OutOfMemory,
    #[error(
        "the host ran out of memory for the NVIDIA driver; stop other programs, or lift the limits of this one"
    )]
    HostOutOfMemory,
    #[error(
        "a watchdog ended the GPU's work (CUDA error 702); use a GPU that drives no display, or a wider NQUEENS_GPU_SHAPE"
    )]
    Watchdog,
    #[error("the GPU failed with {0}")]
    Driver(String),
}

impl GpuError {
    /// For a `CUresult` other than 0. Any number can come, since later drivers add their own.
    pub fn of_code(code: i32, drivers_words: impl FnOnce() -> Option<String>) -> Self {
        match code {
            2 => GpuError::OutOfMemory,
            // The toolkit's stub of the library.
            34 => GpuError::NoDriver,
            100 => GpuError::NoDevice,
            222 => GpuError::OldDriver,
            702 => GpuError::Watchdog,
            803 => GpuError::DriverMismatch,
            804 => GpuError::NotCompatible,
            _ => {
                let words = drivers_words().map(|words| format!(": {words}"));
                GpuError::Driver(format!("CUDA error {code}{}", words.unwrap_or_default()))
            }
        }
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::NoDriver
            | GpuError::NoDevice
            | GpuError::OldDriver
            | GpuError::DriverMismatch
            | GpuError::NotCompatible
            | GpuError::NoAddressSpace
            | GpuError::CannotStart(_)
            | GpuError::OldDevice(_) => Error::NoGpu(error.to_string()),
            _ => Error::Gpu(error.to_string()),
        }
    }
}
