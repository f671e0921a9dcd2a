//! The colour join on CUDA devices.
//!
//! The processor's threads build the lists, as they do without a GPU. Each then takes a free
//! *slot*, a stream on some device, and sends its batch through it. A device has two slots, so that
//! one copies while the other counts.

#[allow(unsafe_code)]
mod device;
#[allow(unsafe_code)]
mod launch;
mod self_check;

use std::sync::{Condvar, Mutex};

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

use self::device::Slot;
use super::batch::Batch;
use super::memory::Needs;
use super::pieces::Pieces;
use crate::run::Fault;

/// Why the GPUs cannot count.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no NVIDIA driver was found; install one, or count with --device cpu")]
    NoDriver,
    #[error(
        "no CUDA device is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES, or count with --device cpu"
    )]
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
    #[error("a 32-bit counter on the GPU would have wrapped; count this size with --device cpu")]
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

impl From<DriverError> for Fault {
    fn from(error: DriverError) -> Self {
        Fault::Gpu(error.into())
    }
}

/// Every visible device, each of which has passed its self-check.
pub struct Gpus {
    pub devices: usize,
    free: Mutex<Vec<Slot>>,
    freed: Condvar,
}

impl Gpus {
    pub fn open(pieces: &Pieces) -> Result<Self, Fault> {
        let needs = pieces.sections.iter().map(|section| Needs::of(&section.limits));
        // A device's counters take four bytes, and `Needs` allows for three.
        let one_unit = needs
            .map(|needs| needs.indexes + needs.queries + 2 * needs.histograms)
            .max()
            .unwrap_or(0);
        let devices = device::count()?;
        let mut slots = Vec::new();
        for device in 0..devices {
            let own = device::open(device, one_unit)?;
            if !self_check::passes(&own[0])? {
                return Err(GpuError::SelfCheck(device).into());
            }
            slots.extend(own.into_iter().enumerate());
        }
        // Slots are taken from the end, so each device gets work before any gets a second batch.
        slots.sort_by_key(|&(place, _)| std::cmp::Reverse(place));
        Ok(Gpus {
            devices,
            free: Mutex::new(slots.into_iter().map(|(_, slot)| slot).collect()),
            freed: Condvar::new(),
        })
    }

    /// The subtotal of a batch, from whichever device is free first.
    pub fn count(&self, batch: &Batch) -> Result<u128, Fault> {
        let mut free =
            self.freed.wait_while(self.free.lock().unwrap(), |free| free.is_empty()).unwrap();
        let slot = free.pop().expect("a slot is free");
        drop(free);
        let subtotal = launch::count(&slot, batch);
        self.free.lock().unwrap().push(slot);
        self.freed.notify_one();
        subtotal
    }
}
