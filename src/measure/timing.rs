//! One timed run.

use std::time::{Duration, Instant};

use crate::error::Error;
use crate::run::{self, Backend};

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub count: u128,
    /// For one count.
    pub seconds: f64,
    /// How often the run made its count.
    pub repeats: usize,
    /// The share of the workers' time in which they had nothing to count.
    pub idle: f64,
    /// The share of the workers' busy time in which they had no core, or 0 if that was not measured.
    pub waiting: f64,
    pub threads: usize,
    pub pinned: bool,
}

impl Run {
    /// A run that took `elapsed`, in which the threads were `busy` for so long in all.
    pub(super) fn new(
        backend: &Backend,
        count: u128,
        repeats: usize,
        elapsed: Duration,
        busy: Duration,
    ) -> Self {
        let threads = backend.counter.threads();
        Run {
            count,
            seconds: elapsed.as_secs_f64() / repeats as f64,
            repeats,
            idle: (1.0 - busy.div_duration_f64(elapsed) / threads as f64).max(0.0),
            waiting: 0.0,
            threads,
            pinned: backend.pinned,
        }
    }
}

/// Times one count. `tick` hears the share done, and can stop it.
pub fn time<E: From<Error>>(
    backend: &Backend,
    tick: impl FnMut(f64) -> Result<(), E>,
) -> Result<Run, E> {
    let began = Instant::now();
    let (count, busy) = run::count(backend, tick)?;
    Ok(Run::new(backend, count, 1, began.elapsed(), busy))
}
