//! Timed runs of one count, for benchmarks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::backend::Backend;
use super::basis::Basis;
use super::count::Count;
use super::job::Job;
use super::ledger::Ledger;
use super::progress::Observer;
use super::workload::Workload;
use crate::error::Error;
use crate::work::{Resources, RunHandle, Setup};

/// How long a count is sampled for, to say how long its runs will take.
const SAMPLING: Duration = Duration::from_millis(300);

/// A whole count whose pieces are laid out once, so that a run times nothing but the counting. It
/// saves nothing. Each call takes the [`Resources`] to use.
pub struct Timer(Workload);

/// What a [`Timer`] measured.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TimedRun {
    /// The number of solutions.
    pub count: u128,
    /// How often they were counted.
    pub repeats: usize,
    /// The time of one count.
    pub seconds: f64,
    /// The time for which the threads had work, added up.
    pub busy: Duration,
    /// The share of the threads' time in which they had none.
    pub idle: f64,
    /// Whether the system tied every thread to the core that was asked for.
    pub pinned: bool,
}

impl Timer {
    /// For a count without its checkpoint and shard. It fails as [`Count::run`] does before it starts.
    pub fn new(count: &Count, observer: &mut dyn Observer) -> Result<Self, Error> {
        count.workload(observer).map(Timer)
    }

    /// What is counted, and how.
    pub fn job(&self) -> &Job {
        &self.0.job
    }

    /// The instruction set that a run would use, and the threads that the memory and the cores allow.
    pub fn granted(&self, resources: &Resources) -> Result<(String, usize), Error> {
        Count::of_job(self.job(), resources).check()?;
        let Setup { backend, threads, .. } = self.0.pieces.counter(resources)?.setup();
        Ok((backend, threads))
    }

    /// The expected time on one core, from a short sample.
    pub fn core_seconds(&self, resources: &Resources) -> Result<f64, Error> {
        let pieces = Vec::from_iter(0..self.0.len());
        Backend::new(&self.0, resources, &mut ())?.core_seconds(&pieces, SAMPLING)
    }

    /// Times one count. `progress` hears the share that is done.
    pub fn time(
        &self,
        resources: &Resources,
        progress: impl FnMut(f64),
    ) -> Result<TimedRun, Error> {
        let (backend, began) = (Backend::new(&self.0, resources, &mut ())?, Instant::now());
        let mut ledger = Ledger::new(&self.0);
        backend
            .results(&ledger.missing(None), progress)?
            .into_iter()
            .try_for_each(|piece| ledger.enter(piece))?;
        Ok(finished(&backend, ledger.total(&self.0)?.0, 1, began.elapsed(), ledger.busy))
    }

    /// Repeats a short count for `length`, or until it is cancelled, and finishes the one that has begun.
    pub fn repeat(&self, resources: &Resources, length: Duration) -> Result<TimedRun, Error> {
        let (backend, began) = (Backend::new(&self.0, resources, &mut ())?, Instant::now());
        // The runner would weigh every piece first and hear of each result on one thread, which 256
        // cores would have to wait for.
        let (pieces, drawn) = (self.0.len(), AtomicUsize::new(0));
        let time_is_left = || began.elapsed() < length && !resources.cancel.is_cancelled();
        let goes_on = |draw: usize| draw == 0 || !draw.is_multiple_of(pieces) || time_is_left();
        let next = |draw| (pieces > 0 && goes_on(draw)).then_some(draw + 1);
        let of_each_thread = backend.pool.broadcast(|_| {
            let (run, mut sum) = (RunHandle::default(), 0);
            let handle = run.for_piece(0.0);
            while let Ok(draw) = drawn.fetch_update(Relaxed, Relaxed, next) {
                sum += backend.count(draw % pieces, &handle)?;
            }
            Ok((sum, handle.finish()))
        });
        let (elapsed, repeats) =
            (began.elapsed(), drawn.into_inner().checked_div(pieces).unwrap_or(1));
        let shares = of_each_thread.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let (sum, times) = (shares.iter().map(|share| share.0).sum::<u128>(), repeats as u128);
        let count = self.0.answer(sum / times).filter(|_| sum.is_multiple_of(times));
        let count = count.ok_or(Error::Miscount("the repeated counts differ".into()))?;
        Basis::of(&self.job().problem, count)?;
        Ok(finished(&backend, count, repeats, elapsed, shares.iter().map(|share| share.1).sum()))
    }
}

/// A run that took `elapsed`, in which the threads were `busy` for so long in all.
fn finished(
    on: &Backend,
    count: u128,
    repeats: usize,
    elapsed: Duration,
    busy: Duration,
) -> TimedRun {
    let idle = (1.0 - busy.div_duration_f64(elapsed) / on.setup.threads as f64).max(0.0);
    let seconds = elapsed.as_secs_f64() / repeats as f64;
    TimedRun { count, repeats, seconds, busy, idle, pinned: on.pinned }
}
