//! Counts pieces on whichever device has a slot free.

use std::sync::{Condvar, Mutex};

use fastrand::Rng;

use super::description::Description;
use super::device;
use super::driver::{Driver, LIBRARY};
use super::error::{Failure, NO_DEVICE};
use super::slot::Slot;
use crate::colour::math::class::Unit;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Batch, Begun, Tuning};
use crate::error::Error;
use crate::work::{BYTES_FOR_A_PIECE, Counter, PieceHandle, Resources, Setup};

/// An allowance for the driver on each device. It has not been measured.
const DRIVER_BYTES: usize = 256 << 20;

/// Every visible device, each of which has passed its self-check.
pub struct Gpus<'a> {
    pieces: &'a Numbering,
    setup: Setup,
    /// The most that every slot takes in a batch.
    row_sets: usize,
    free: Mutex<Vec<Slot>>,
    freed: Condvar,
}

impl<'a> Gpus<'a> {
    pub fn open(pieces: &'a Numbering, resources: &Resources) -> Result<Self, Error> {
        let driver = Driver::open(LIBRARY.as_ref())?;
        let mut slots = Vec::new();
        let devices = driver.devices()?;
        for device in 0..devices {
            slots.extend(device::open(&driver, device, pieces)?.into_iter().enumerate());
        }
        // Slots are taken from the end, so each device gets work before any gets a second batch.
        slots.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        let slots = Vec::from_iter(slots.into_iter().map(|(_, slot)| slot));
        let row_sets =
            slots.iter().map(|slot| slot.sizes.row_sets).min().ok_or(Failure(NO_DEVICE, None))?;
        // Threads sleep while their batch runs, so even one core can keep every slot busy.
        let least_threads = if resources.threads.is_none() { slots.len() + 1 } else { 1 };
        let devices = devices as usize;
        let threads = resources.useful_threads().max(least_threads);
        let descriptions = (slots.len() + threads) * slots[0].sizes.description();
        let setup = Setup {
            backend: "cuda".into(),
            threads,
            workers: devices.min(threads),
            peak_memory: devices * DRIVER_BYTES + descriptions + pieces.len() * BYTES_FOR_A_PIECE,
            memory_for_all_threads: None,
        };
        Ok(Gpus { pieces, setup, row_sets, free: Mutex::new(slots), freed: Condvar::new() })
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
    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let piece = self.pieces.get(number);
        let all = match handle.timed(|| plan::begin(&piece, self.row_sets, handle))? {
            Begun::Done(subtotal) => return Ok(subtotal),
            Begun::Batches(all) => all,
        };
        let count = |units: &Vec<Unit>| {
            let description =
                Description::new(Batch::new(&piece.class.limits, units, Tuning::SHORT));
            let results = self.with_slot(|slot| {
                handle.check()?;
                handle.timed_on_gpu(|| slot.count(&description, 1, 1.0 / all.len() as f64, handle))
            });
            results?.checked(&description, handle)
        };
        all.iter().map(count).sum()
    }

    fn sample(&self, number: usize, rng: &mut Rng, handle: &PieceHandle) -> Result<f64, Error> {
        let piece = self.pieces.get(number);
        let Begun::Batches(all) = plan::begin(&piece, self.row_sets, handle)? else {
            return Ok(0.0);
        };
        let units = rng.choice(&all).expect("there is a batch");
        let description = Description::new(Batch::new(&piece.class.limits, units, Tuning::SHORT));
        Ok(self.with_slot(|slot| slot.time(&description, 8, handle))? * all.len() as f64)
    }
}
