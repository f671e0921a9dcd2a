//! Finds the devices, and loads the kernels on them.

use std::sync::Arc;

use cudarc::driver::sys::{self, CUdevice_attribute, CUfunction_attribute};
use cudarc::driver::{CudaContext, CudaFunction, CudaStream};
use cudarc::nvrtc::Ptx;

use super::error::GpuError;

/// Built from `kernels.cu` by `scripts/ptx`. The driver compiles it for the card.
const PTX: &str = include_str!("kernels.ptx");

/// What that PTX needs.
const OLDEST_DRIVER: i32 = 13_000;
const OLDEST_DEVICE: (i32, i32) = (7, 5);

/// A stream on a device, and its share of the device's memory.
pub struct Slot {
    pub stream: Arc<CudaStream>,
    pub join: CudaFunction,
    pub multiply: CudaFunction,
    pub memory: usize,
    /// The shared memory that a block of `join` may use.
    pub shared_memory: usize,
}

/// The number of visible devices, which is at least one.
pub fn count() -> Result<usize, GpuError> {
    // SAFETY: this loads NVIDIA's driver library, whose initialisers are sound to run.
    if !unsafe { sys::is_culib_present() } {
        return Err(GpuError::NoDriver);
    }
    // cudarc panics on a function that the driver lacks, so the version comes before all else.
    let mut version = 0;
    // SAFETY: the library is present, and the call writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    if version < OLDEST_DRIVER {
        return Err(GpuError::OldDriver);
    }
    usize::try_from(CudaContext::device_count()?)
        .ok()
        .filter(|&devices| devices > 0)
        .ok_or(GpuError::NoDevice)
}

/// Two slots, or one where two would not each hold `one_unit` bytes.
pub fn open(device: usize, one_unit: usize) -> Result<Vec<Slot>, GpuError> {
    let context = CudaContext::new(device)?;
    if context.compute_capability()? < OLDEST_DEVICE {
        return Err(GpuError::OldDevice(device));
    }
    let module = context.load_module(Ptx::from_src(PTX))?;
    let (join, multiply) = (module.load_function("join")?, module.load_function("multiply")?);
    let shared = context
        .attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
    join.set_attribute(
        CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        shared,
    )?;

    // A fifth is left for the driver's rounding.
    let (free, needed) = (context.mem_get_info()?.0, (one_unit + (16 << 20)) / 4 * 5);
    let slots = (free / needed).min(2);
    if slots == 0 {
        return Err(GpuError::TooLittleMemory { device, free, needed });
    }
    let slot = |_| {
        let (join, multiply, memory) = (join.clone(), multiply.clone(), free / 5 * 4 / slots);
        Ok(Slot {
            stream: context.new_stream()?,
            join,
            multiply,
            memory,
            shared_memory: shared as usize,
        })
    };
    (0..slots).map(slot).collect()
}
