//! One count, ready to be timed. Only here do the benchmarks need more than the public API: to pin
//! threads, to learn their idle time, and to repeat a count without a pause.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use core_affinity::CoreId;

use crate::board::published;
use crate::cli::notices;
use crate::measure::{Run, processor_time};
use crate::run::{self, Backend, Plan};
use crate::work::{Resources, RunHandle};
use crate::{Cancel, Count, Error, Method};

/// How long a count is sampled for, to say how long its runs will take.
const SAMPLING: Duration = Duration::from_millis(300);

/// Refuses options that conflict.
pub fn check(count: &Count) -> Result<(), Error> {
    count.request()?.check()
}

pub fn published_count(n: u32) -> Option<u128> {
    published::count(n, false)
}

pub struct Workload {
    pub n: u32,
    pub method: Method,
    pub backend: String,
    pub split_rows: Option<u32>,
    plan: Plan,
    resources: Resources,
}

impl Workload {
    pub fn new(count: &Count) -> Result<Self> {
        let request = count.request()?;
        let (plan, resources) = (notices::plan(&request)?, request.resources);
        let (job, backend) = (plan.job, Backend::new(&plan, &resources)?.counter.backend());
        let (n, split_rows) = (job.problem.board.size(), job.splits().then_some(job.split_rows));
        Ok(Workload { n, method: job.method, backend, split_rows, plan, resources })
    }

    /// The expected time on one core.
    pub fn core_seconds(&self) -> Result<f64, Error> {
        run::core_seconds(&Backend::new(&self.plan, &self.resources)?, SAMPLING, &Cancel::new())
    }

    /// How many of `threads` the memory and the cores allow.
    pub fn granted_threads(&self, threads: usize) -> Result<usize, Error> {
        Backend::granted_threads(&self.plan, &self.on(threads, &[]))
    }

    fn on(&self, threads: usize, cores: &[CoreId]) -> Resources {
        Resources { threads: Some(threads), cores: cores.into(), ..self.resources.clone() }
    }

    /// Times one count, pinned to `cores` if there are any. `tick` hears the share done, and can
    /// stop it. A wrong answer is an error.
    pub fn time<E: From<Error>>(
        &self,
        threads: usize,
        cores: &[CoreId],
        tick: impl FnMut(f64) -> Result<(), E>,
    ) -> Result<Run, E> {
        let backend = Backend::new(&self.plan, &self.on(threads, cores))?;
        let began = Instant::now();
        let (count, busy) = run::count(&backend, tick)?;
        Ok(finished(&backend, count, 1, began.elapsed(), busy))
    }

    /// Repeats the count for `length` or until it is `stopped`, and finishes the one that has begun.
    ///
    /// The runner would weigh every piece first and hear of each result on one thread, which 256
    /// cores would have to wait for.
    pub fn repeat(
        &self,
        threads: usize,
        cores: &[CoreId],
        length: Duration,
        stopped: fn() -> bool,
    ) -> Result<Run, Error> {
        let backend = Backend::new(&self.plan, &self.on(threads, cores))?;
        let (pieces, drawn) = (self.plan.len(), AtomicUsize::new(0));
        let (used_before, began) = (processor_time(), Instant::now());
        let time_is_left = || began.elapsed() < length && !stopped();
        let next = |draw: usize| {
            (draw == 0 || !draw.is_multiple_of(pieces) || time_is_left()).then_some(draw + 1)
        };
        let of_each_thread = backend.on_each_thread(|| {
            let (run, mut sum) = (RunHandle::default(), 0);
            let handle = run.for_piece(0.0);
            while let Ok(draw) = drawn.fetch_update(Relaxed, Relaxed, next) {
                sum += backend.count(draw % pieces, &handle)?;
            }
            Ok((sum, handle.finish()))
        });
        let (elapsed, used_after) = (began.elapsed(), processor_time());

        let shares = of_each_thread.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let sum: u128 = shares.iter().map(|share| share.0).sum();
        let busy: Duration = shares.iter().map(|share| share.1).sum();
        let repeats = drawn.into_inner() / pieces;
        if published_count(self.n).map(|count| count * repeats as u128) != Some(sum) {
            let why = format!("a count of {} queens was not the published one", self.n);
            return Err(Error::Miscount(why));
        }
        let used = used_before.zip(used_after).map(|(before, after)| after.saturating_sub(before));
        let waiting = used.map_or(0.0, |used| (1.0 - used.div_duration_f64(busy)).max(0.0));
        Ok(Run { waiting, ..finished(&backend, sum / repeats as u128, repeats, elapsed, busy) })
    }
}

/// A run that took `elapsed`, in which the threads were `busy` for so long in all.
fn finished(on: &Backend, count: u128, repeats: usize, elapsed: Duration, busy: Duration) -> Run {
    let idle = (1.0 - busy.div_duration_f64(elapsed) / on.counter.threads() as f64).max(0.0);
    let seconds = elapsed.as_secs_f64() / repeats as f64;
    Run { count, seconds, repeats, idle, waiting: 0.0, pinned: on.pinned }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_run_is_whole_counts_and_lasts_its_length() {
        let workload = Workload::new(&Count::new(9)).unwrap();
        let once = workload.repeat(3, &[], Duration::MAX, || true).unwrap();
        assert_eq!((once.count, once.repeats), (352, 1));
        let longer = workload.repeat(3, &[], Duration::from_millis(30), || false).unwrap();
        assert!(longer.count == 352 && longer.seconds * longer.repeats as f64 >= 0.03);
    }
}
