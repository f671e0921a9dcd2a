//! Runs the real scheduler over threads that sleep, so that a few cores can stand for hundreds.

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::shard::{Shards, pieces_of};
use super::workload::Workload;
use crate::error::Error;
use crate::work::Resources;

/// What [`Count::simulate`](crate::Count::simulate) found. It shows waiting and imbalance, but
/// nothing of caches, of the memory's bandwidth or of clock rates.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The threads that the memory gives work to.
    pub threads: usize,
    /// The share of the time in which threads had work, over all that were asked for.
    pub busy: f64,
    /// A thread's expected speed with its part of the memory, as a share of its full speed.
    pub thread_speed: f64,
}

impl Simulation {
    pub(crate) fn of(
        workload: &Workload,
        shards: Option<&Shards>,
        resources: &Resources,
        length: Duration,
    ) -> Result<Self, Error> {
        let asked = resources.threads();
        if workload.job.problem.unique {
            return Err(Error::conflict("simulate", "unique"));
        }
        let pieces = Vec::from_iter(pieces_of(shards, workload.len()));
        let cost: f64 = pieces.iter().map(|&piece| workload.cost(piece)).sum();
        let pace = length.as_secs_f64() * asked as f64 / cost;
        let mut backend = Backend::new(workload, resources, &mut ())?;
        let thread_speed = backend.counter.simulate(&pieces, pace)?;
        let began = Instant::now();
        let results = backend.results(&pieces, drop)?;
        let busy: Duration = results.iter().map(|piece| piece.spent.busy).sum();
        let busy = busy.div_duration_f64(began.elapsed()) / asked as f64;
        Ok(Simulation { threads: backend.setup.threads, busy, thread_speed })
    }
}
