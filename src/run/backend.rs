//! A workload's counter on this machine, with its threads.

use core_affinity::{CoreId, set_for_current};
use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::progress::{Notice, Observer};
use super::workload::Workload;
use crate::error::Error;
use crate::work::{Counter, PieceHandle, Resources};

pub struct Backend<'a> {
    pub workload: &'a Workload,
    /// It counts the method's own pieces, and the back end adds the symmetric ones.
    pub counter: Box<dyn Counter + 'a>,
    /// Whether the system tied every thread to the core that was asked for.
    pub pinned: bool,
    pub(super) pool: ThreadPool,
}

impl<'a> Backend<'a> {
    pub fn new(workload: &'a Workload, resources: &Resources) -> Result<Self, Error> {
        Self::with_counter(workload, workload.pieces.counter(resources)?, resources)
    }

    pub(super) fn with_counter(
        workload: &'a Workload,
        counter: Box<dyn Counter + 'a>,
        resources: &Resources,
    ) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(counter.threads()).build();
        let pool = pool.map_err(|error| Error::Spawn(error.to_string()))?;
        let cores = &resources.cores;
        let pin = |thread: usize| set_for_current(CoreId { id: cores[thread % cores.len()] });
        let pinned =
            !cores.is_empty() && !pool.broadcast(|thread| pin(thread.index())).contains(&false);
        Ok(Backend { workload, counter, pinned, pool })
    }

    /// Says so if fewer threads have work than were asked for.
    pub(super) fn tell_of_threads(&self, resources: &Resources, observer: &mut dyn Observer) {
        let (threads, bytes) = (self.counter.threads(), self.counter.memory_for_all_threads());
        if threads < resources.threads() {
            observer.notice(Notice::FewerThreads(threads, bytes.map(|bytes| bytes as u64)));
        }
    }

    pub fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        match self.workload.as_symmetric(piece) {
            Some((pieces, piece)) => Ok(handle.timed(|| pieces.count(piece, handle))?),
            None => self.counter.count(piece, handle),
        }
    }

    /// Estimates a piece's seconds on one worker, from a small part of it.
    pub(super) fn sample(&self, piece: usize, rng: &mut Rng) -> Result<f64, Error> {
        let handle = PieceHandle::unwatched();
        match self.workload.as_symmetric(piece) {
            Some(_) => self.count(piece, &handle).map(|_| handle.finish().as_secs_f64()),
            None => self.counter.sample(piece, rng, &handle),
        }
    }
}
