//! Counts pieces on whichever device has a workspace free.

use std::sync::{Condvar, Mutex};

use fastrand::Rng;

use super::description::Description;
use super::device;
use super::driver::{Driver, LIBRARY};
use super::error::{Failure, NO_DEVICE};
use super::workspace::Workspace;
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
    /// The most that every workspace takes in a batch.
    row_sets: usize,
    free: Mutex<Vec<Workspace>>,
    freed: Condvar,
}

impl<'a> Gpus<'a> {
    pub fn open(pieces: &'a Numbering, resources: &Resources) -> Result<Self, Error> {
        let driver = Driver::open(LIBRARY.as_ref())?;
        let mut workspaces = Vec::new();
        let devices = driver.devices()?;
        for device in 0..devices {
            workspaces.extend(device::open(&driver, device, pieces)?.into_iter().enumerate());
        }
        // Workspaces are taken from the end, so each device gets work before any gets a second batch.
        workspaces.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        let workspaces = Vec::from_iter(workspaces.into_iter().map(|(_, workspace)| workspace));
        let row_sets = workspaces
            .iter()
            .map(|workspace| workspace.sizes.row_sets)
            .min()
            .ok_or(Failure(NO_DEVICE, None))?;
        // Threads sleep while their batch runs, so even one core can keep every workspace busy.
        let least_threads = if resources.threads.is_none() { workspaces.len() + 1 } else { 1 };
        let devices = devices as usize;
        let threads = resources.useful_threads().max(least_threads);
        let descriptions = (workspaces.len() + threads) * workspaces[0].sizes.description();
        let setup = Setup {
            backend: "cuda".into(),
            threads,
            workers: devices.min(threads),
            peak_memory: devices * DRIVER_BYTES + descriptions + pieces.len() * BYTES_FOR_A_PIECE,
            memory_for_all_threads: None,
        };
        Ok(Gpus { pieces, setup, row_sets, free: Mutex::new(workspaces), freed: Condvar::new() })
    }

    fn with_workspace<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let free = self.freed.wait_while(self.free.lock().unwrap(), |free| free.is_empty());
        let mut workspace = free.unwrap().pop().expect("a workspace is free");
        let result = work(&mut workspace);
        self.free.lock().unwrap().push(workspace);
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
            let results = self.with_workspace(|workspace| {
                handle.check()?;
                handle.timed_on_gpu(|| {
                    workspace.count(&description, 1, 1.0 / all.len() as f64, handle)
                })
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
        Ok(self.with_workspace(|workspace| workspace.time(&description, 8, handle))?
            * all.len() as f64)
    }
}
