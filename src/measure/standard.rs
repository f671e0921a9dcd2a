//! The standard run.
//!
//! No one board suits both a slow core and 256 fast ones: it takes minutes on the first, or leaves
//! the others idle. So the unit of work is one count of a small board, and the threads share the
//! pieces of as many whole counts as fill a run.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::statistics::Row;
use super::timing::Run;
use crate::error::Error;
use crate::run::{Backend, Method};
use crate::work::RunHandle;

/// Goes up with any change to the work or to the score's unit.
pub const VERSION: u32 = 1;
pub const SIZE: u32 = 15;
pub const METHOD: Method = Method::Bitmask;

/// What a round over all thread counts may take, so that five leave half of the minute spare.
const ROUND: Duration = Duration::from_secs(6);

/// Longer runs would be no steadier.
const LONGEST_RUN: Duration = Duration::from_secs(2);

/// With this deviation, two medians of five runs differ by under 3% about 19 times in 20.
const STEADY_DEVIATION: f64 = 0.02;

/// Above the error of the system's account of processor time, which is in hundredths of a second.
const MOST_WAITING: f64 = 0.04;

/// Counts a minute, from the seconds of one.
pub fn score(seconds: f64) -> f64 {
    60.0 / seconds
}

pub fn run_length(thread_counts: usize) -> Duration {
    (ROUND / thread_counts as u32).min(LONGEST_RUN)
}

/// Why a row's score may not repeat within 3%. A steady load does not show in the deviation.
pub fn disturbance(row: &Row) -> Option<String> {
    let deviation = row.times.deviation / row.times.median;
    if row.waiting > MOST_WAITING {
        Some(format!("threads waited for a core {:.0}% of the time", 100.0 * row.waiting))
    } else {
        (deviation > STEADY_DEVIATION)
            .then(|| format!("runs deviated by {:.1}%", 100.0 * deviation))
    }
}

/// Repeats a count for `length` or until it is `stopped`, and then finishes the one that has begun.
///
/// The runner would weigh every piece first and hear of each result on one thread, which 256 cores
/// would have to wait for.
pub fn time(backend: &Backend, length: Duration, stopped: fn() -> bool) -> Result<Run, Error> {
    let (pieces, drawn) = (backend.plan.len(), AtomicUsize::new(0));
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
    if !sum.is_multiple_of(repeats as u128) {
        return Err(Error::Miscount(format!("{repeats} counts of one board did not all agree")));
    }
    let used = used_before.zip(used_after).map(|(before, after)| after.saturating_sub(before));
    let waiting = used.map_or(0.0, |used| (1.0 - used.div_duration_f64(busy)).max(0.0));
    Ok(Run { waiting, ..Run::new(backend, sum / repeats as u128, repeats, elapsed, busy) })
}

/// How long this process has had a core, over all its threads.
fn processor_time() -> Option<Duration> {
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    Some(Duration::from_millis(system.process(own)?.accumulated_cpu_time()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Count;
    use crate::measure::rows;
    use crate::run::Plan;

    #[test]
    fn a_run_is_whole_counts_and_lasts_its_length() {
        let request = Count::new(9).threads(3).request().unwrap();
        let plan = Plan::new(request.job());
        let backend = Backend::new(&plan, &request.resources).unwrap();
        let once = time(&backend, Duration::MAX, || true).unwrap();
        assert_eq!((once.count, once.repeats, once.threads), (352, 1, 3));
        let longer = time(&backend, Duration::from_millis(30), || false).unwrap();
        assert!(longer.count == 352 && longer.seconds * longer.repeats as f64 >= 0.03);
    }

    #[test]
    fn uneven_runs_and_a_steady_load_are_both_noticed() {
        let disturbed = |times: [f64; 3], waiting| {
            let runs = times.map(|seconds| Run { seconds, waiting, threads: 1, ..Run::default() });
            disturbance(&rows(&[runs.to_vec()])[0])
        };
        assert_eq!(disturbed([0.99, 1.0, 1.01], 0.01), None);
        assert_eq!(disturbed([0.95, 1.0, 1.05], 0.01).unwrap(), "runs deviated by 5.0%");
        assert!(disturbed([1.0; 3], 0.5).unwrap().contains("50% of the time"));
    }
}
