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
    /// Whether the system tied every thread to the core that was asked for.
    pub pinned: bool,
    pub(super) pool: ThreadPool,
}

impl<'a> Backend<'a> {
    pub fn new(plan: &'a Plan, resources: &Resources) -> Result<Self, Error> {
        let counter = plan.pieces.counter(resources)?;
        let pool = ThreadPoolBuilder::new().num_threads(counter.threads()).build();
        let pool = pool.map_err(|error| Error::Spawn(error.to_string()))?;
        let cores = &resources.cores;
        let pin = |thread: usize| core_affinity::set_for_current(cores[thread % cores.len()]);
        let pinned =
            !cores.is_empty() && !pool.broadcast(|thread| pin(thread.index())).contains(&false);
        Ok(Backend { plan, counter, pinned, pool })
    }

    /// The threads that a back end would have, without starting them.
    pub fn granted_threads(plan: &Plan, resources: &Resources) -> Result<usize, Error> {
        Ok(plan.pieces.counter(resources)?.threads())
    }

    /// Has every thread do `work` once, and waits for them.
    pub fn on_each_thread<R: Send>(&self, work: impl Fn() -> R + Sync) -> Vec<R> {
        self.pool.broadcast(|_| work())
    }

    pub fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        match self.plan.as_symmetric(piece) {
            Some((pieces, piece)) => Ok(handle.timed(|| pieces.count(piece, handle))?),
            None => self.counter.count(piece, handle),
        }
    }

    /// Estimates a piece's seconds on one worker, from a small part of it.
    pub(super) fn sample(&self, piece: usize, rng: &mut Rng) -> Result<f64, Error> {
        let handle = PieceHandle::unwatched();
        match self.plan.as_symmetric(piece) {
            Some(_) => self.count(piece, &handle).map(|_| handle.finish().as_secs_f64()),
            None => self.counter.sample(piece, rng, &handle),
        }
    }
}

#[cfg(test)]
mod tests {
    use core_affinity::CoreId;

    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn threads_are_pinned_only_if_the_system_pinned_them_all() {
        let plan = Plan::new(crate::Count::new(6).request().unwrap().job());
        let pinned = |cores: &[CoreId]| {
            let cores = cores.to_vec();
            let resources = Resources { threads: Some(2), cores, ..Resources::default() };
            Backend::new(&plan, &resources).unwrap().pinned
        };
        let (present, absent) = (core_affinity::get_core_ids().unwrap()[0], CoreId { id: 1023 });
        assert_eq!([&[present][..], &[present, absent], &[]].map(pinned), [true, false, false]);
    }
}
