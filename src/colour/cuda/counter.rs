//! Counts pieces on whichever device has a slot free.

use std::sync::{Condvar, Mutex};
use std::time::Instant;

use fastrand::Rng;

use super::description::{Description, TUNING};
use super::device;
use super::driver::{Driver, LIBRARY};
use super::error::GpuError;
use super::slot::{self, Slot};
use crate::colour::math::cell;
use crate::colour::math::class::Unit;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, batches};
use crate::error::Error;
use crate::work::{Counter, PieceHandle, Resources};

/// An allowance for the driver on each device. It has not been measured.
const DRIVER_BYTES: usize = 256 << 20;

/// Every visible device, each of which has passed its self-check.
pub struct Gpus<'a> {
    pieces: &'a Numbering,
    devices: usize,
    threads: usize,
    /// The most that every slot takes in a batch.
    row_sets: usize,
    /// On the host.
    bytes: usize,
    free: Mutex<Vec<Slot>>,
    freed: Condvar,
}

impl<'a> Gpus<'a> {
    pub fn open(pieces: &'a Numbering, resources: &Resources) -> Result<Self, Error> {
        let (driver, mut slots) = (Driver::open(LIBRARY.as_ref())?, Vec::new());
        let devices = driver.devices()?;
        for device in 0..devices {
            slots.extend(device::open(&driver, device, pieces)?.into_iter().enumerate());
        }
        // Slots are taken from the end, so each device gets work before any gets a second batch.
        slots.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        let slots = Vec::from_iter(slots.into_iter().map(|(_, slot)| slot));
        let row_sets =
            slots.iter().map(|slot| slot.sizes.row_sets).min().ok_or(GpuError::NoDevice)?;
        // Threads sleep while their batch runs, so even one core can keep every slot busy.
        let least_threads = if resources.threads.is_none() { slots.len() + 1 } else { 1 };
        let (devices, threads) = (devices as usize, resources.useful_threads().max(least_threads));
        let descriptions = (slots.len() + threads) * slots[0].sizes.description();
        let bytes = devices * DRIVER_BYTES + descriptions + 32 * pieces.len();
        Ok(Gpus {
            pieces,
            devices,
            threads,
            row_sets,
            bytes,
            free: Mutex::new(slots),
            freed: Condvar::new(),
        })
    }

    fn with_slot<R>(&self, work: impl FnOnce(&mut Slot) -> R) -> R {
        let free = self.freed.wait_while(self.free.lock().unwrap(), |free| free.is_empty());
        let mut slot = free.unwrap().pop().expect("a slot is free");
        let result = work(&mut slot);
        self.free.lock().unwrap().push(slot);
        self.freed.notify_one();
        result
    }
}

impl Counter for Gpus<'_> {
    fn backend(&self) -> String {
        "cuda".into()
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn workers(&self) -> usize {
        self.devices.min(self.threads)
    }

    fn peak_memory(&self) -> usize {
        self.bytes
    }

    fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let piece = self.pieces.get(number);
        let (limits, units) = (&piece.class.limits, piece.units());
        if units.is_empty() {
            return Ok(0);
        }
        if !limits.class.has_tails() {
            return Ok(handle.timed(|| cell::subtotal(limits, &units, handle))?);
        }
        let count = |own: &Vec<Unit>| {
            let (batch, share) =
                (Batch::new(limits, own, TUNING), own.len() as f64 / units.len() as f64);
            let description = Description::new(&batch);
            let results = self.with_slot(|slot| {
                handle.check()?;
                handle.timed(|| slot.count(&batch, &description, 1, share, handle))
            });
            results?.checked(&batch, &description, handle)
        };
        batches(&limits.class, &units, self.row_sets).iter().map(count).sum()
    }

    /// Times one batch on the device, or enough of its lanes to fill that several times over.
    fn sample(&self, number: usize, rng: &mut Rng, handle: &PieceHandle) -> Result<f64, Error> {
        let piece = self.pieces.get(number);
        let (limits, units) = (&piece.class.limits, piece.units());
        if units.is_empty() || !limits.class.has_tails() {
            return Ok(0.0);
        }
        let all = batches(&limits.class, &units, self.row_sets);
        let batch = Batch::new(limits, rng.choice(&all).expect("there are units"), TUNING);
        let description = Description::new(&batch);
        self.with_slot(|slot| {
            let (lane_step, began) =
                (slot::lanes(&batch).div_ceil(8 * slot.sizes.blocks), Instant::now());
            slot.count(&batch, &description, lane_step, 0.0, handle)?;
            Ok(began.elapsed().as_secs_f64() * (lane_step * all.len()) as f64)
        })
    }
}
