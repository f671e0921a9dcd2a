//! The colour join on CUDA devices.
//!
//! The processor's threads build the lists, as they do without a GPU. Each then takes a free
//! *slot*, a stream on some device, and sends its batch through it. A device has two slots, so that
//! one copies while the other counts.

#[allow(unsafe_code)]
mod device;
mod error;
#[allow(unsafe_code)]
mod launch;
mod self_check;

use std::sync::{Condvar, Mutex};

use self::device::Slot;
use self::error::GpuError;
use crate::colour::cpu::batch::{Batch, Workspace};
use crate::colour::cpu::engine::Hardware;
use crate::colour::cpu::memory::Needs;
use crate::colour::cpu::tuning::{JoinShape, Model};
use crate::colour::math::class::Colour;
use crate::colour::pieces::{Numbering, Piece};
use crate::error::Error;

/// Every visible device, each of which has passed its self-check.
pub struct Gpus {
    devices: usize,
    free: Mutex<Vec<Slot>>,
    freed: Condvar,
}

impl Gpus {
    pub fn open(pieces: &Numbering) -> Result<Self, Error> {
        let needs = pieces.classes.iter().map(|class_pieces| Needs::of(&class_pieces.limits));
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
}

impl Hardware for Gpus {
    fn name(&self) -> String {
        "cuda".into()
    }

    fn workers(&self, threads: usize) -> usize {
        self.devices.min(threads)
    }

    fn shapes(
        &self,
        model: &Model,
        piece: &Piece,
        colour: Colour,
        _batch: usize,
    ) -> Vec<JoinShape> {
        vec![model.gpu_shape(colour); piece.qs.len()]
    }

    /// On whichever device is free first.
    fn count(&self, batch: &Batch, _: &mut Workspace) -> Result<u128, Error> {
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
