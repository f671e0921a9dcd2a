//! Timed runs at several thread counts, and their statistics.

mod processor;

use std::time::Instant;

pub use processor::Processor;

use crate::error::Error;
use crate::run::{self, Backend, Method, Plan};
use crate::work::Resources;

/// One timed count.
#[derive(Clone, Debug)]
pub struct Run {
    pub count: u128,
    pub seconds: f64,
    /// The share of the workers' time in which they had nothing to count.
    pub idle: f64,
    pub backend: String,
    /// Fewer than were asked for, if memory was short.
    pub threads: usize,
}

/// Times a count, without the start of its threads. `tick` hears the share done, and can stop it.
pub fn time<E: From<Error>>(
    plan: &Plan,
    resources: &Resources,
    tick: impl FnMut(f64) -> Result<(), E>,
) -> Result<Run, E> {
    let backend = Backend::new(plan, resources)?;
    let began = Instant::now();
    let (count, busy) = run::count(&backend, tick)?;
    let seconds = began.elapsed().as_secs_f64();
    let threads = backend.counter.threads();
    let idle = (1.0 - busy.as_secs_f64() / (seconds * threads as f64)).max(0.0);
    Ok(Run { count, seconds, idle, backend: backend.counter.backend(), threads })
}

/// The statistics of one method at one thread count.
#[derive(Clone, Debug)]
pub struct Row {
    pub method: Method,
    pub backend: String,
    pub threads: usize,
    pub times: Vec<f64>,
    pub median: f64,
    pub least: f64,
    pub greatest: f64,
    /// The sample standard deviation, and 0 for a single run.
    pub deviation: f64,
    /// Against the method's smallest thread count.
    pub speedup: f64,
    pub efficiency: f64,
    pub idle: f64,
}

/// A method's rows. `runs` has at least one run for each thread count, the smallest first.
pub fn rows(method: Method, runs: &[Vec<Run>]) -> Vec<Row> {
    let times = |runs: &[Run]| Vec::from_iter(runs.iter().map(|run| run.seconds));
    let (base_time, base_threads) = (median(times(&runs[0])), runs[0][0].threads);
    let row = |runs: &Vec<Run>| {
        let (times, threads) = (times(runs), runs[0].threads);
        let (mean, middle) =
            (times.iter().sum::<f64>() / times.len() as f64, median(times.clone()));
        let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
        Row {
            method,
            backend: runs[0].backend.clone(),
            threads,
            median: middle,
            least: times.iter().copied().fold(f64::INFINITY, f64::min),
            greatest: times.iter().copied().fold(0.0, f64::max),
            deviation: (squares / (times.len() - 1).max(1) as f64).sqrt(),
            speedup: base_time / middle,
            efficiency: base_time / middle * base_threads as f64 / threads as f64,
            idle: median(runs.iter().map(|run| run.idle).collect()),
            times,
        }
    };
    runs.iter().map(row).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_are_against_the_smallest_thread_count() {
        let run = |threads, seconds| Run {
            count: 0,
            seconds,
            idle: seconds / 100.0,
            backend: String::new(),
            threads,
        };
        let runs = [vec![run(2, 14.0), run(2, 10.0), run(2, 12.0)], vec![run(8, 5.0), run(8, 3.0)]];
        let [two, eight] = &rows(Method::Bitmask, &runs)[..] else { panic!() };
        assert_eq!(
            [two.median, two.least, two.greatest, two.deviation, two.efficiency],
            [12.0, 10.0, 14.0, 2.0, 1.0]
        );
        assert_eq!(
            [eight.median, eight.speedup, eight.efficiency, eight.idle],
            [4.0, 3.0, 0.75, 0.04]
        );
    }
}
