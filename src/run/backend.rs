//! A plan's counter on this machine, with its threads.

use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::plan::Plan;
use crate::error::Error;
use crate::work::{Counter, PieceHandle, Resources};

pub struct Backend<'a> {
    pub plan: &'a Plan,
    /// It counts the method's own pieces, and the back end adds the symmetric ones.
    pub counter: Box<dyn Counter + 'a>,
    pub(super) pool: ThreadPool,
}

impl<'a> Backend<'a> {
    pub fn new(plan: &'a Plan, resources: &Resources) -> Result<Self, Error> {
        let (counter, cores) = (plan.pieces.counter(resources)?, resources.cores.clone());
        let pool =
            ThreadPoolBuilder::new().num_threads(counter.threads()).start_handler(move |thread| {
                if !cores.is_empty() {
                    core_affinity::set_for_current(cores[thread % cores.len()]);
                }
            });
        let pool = pool.build().map_err(|error| Error::Spawn(error.to_string()))?;
        Ok(Backend { plan, counter, pool })
    }

    pub(super) fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        match self.plan.as_symmetric(piece) {
            Some((pieces, piece)) => Ok(handle.timed(|| pieces.count(piece, handle))?),
            None => self.counter.count(piece, handle),
        }
    }

    /// Estimates a piece's seconds on one worker, from a small part of it.
    pub(super) fn sample(&self, piece: usize, shards: usize, rng: &mut Rng) -> Result<f64, Error> {
        let handle = PieceHandle::unwatched();
        match self.plan.as_symmetric(piece) {
            Some(_) => self.count(piece, &handle).map(|_| handle.finish().as_secs_f64()),
            None => self.counter.sample(piece, shards, rng, &handle),
        }
    }
}
