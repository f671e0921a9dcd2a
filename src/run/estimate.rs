//! The time of a count, from a sample of its pieces.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::backend::Backend;
use super::methods::Method;
use super::progress::Observer;
use super::session::Session;
use crate::error::Error;
use crate::work::{Resources, Setup};

/// Steps of this size around a circle leave no large gap, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// Samples that are taken whatever the time, and samples beyond which more would tell nothing.
const SAMPLES: std::ops::Range<usize> = 8..20_000;

/// What a count is expected to take on this machine.
#[derive(Clone, Debug)]
pub struct Estimate {
    method: Method,
    setup: Setup,
    pieces: usize,
    share: f64,
    seconds: f64,
    core_seconds: f64,
}

impl Estimate {
    /// For the pieces that a session lacks.
    pub(crate) fn of(
        session: &Session,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let (workload, missing) = (&session.workload, session.missing());
        let add = |sum, piece| sum + workload.cost(piece);
        let share = missing.iter().copied().fold(0.0, add)
            / (0..workload.len()).fold(0.0, add).max(f64::MIN_POSITIVE);
        let backend = Backend::new(workload, resources, observer)?;
        let budget = Self::sampling_time(workload.job.problem.board.size());
        let core_seconds = backend.core_seconds(&missing, budget)?;
        let (method, seconds) = (workload.job.method, core_seconds / backend.real_workers() as f64);
        Ok(Estimate {
            method,
            setup: backend.setup,
            pieces: workload.len(),
            share,
            seconds,
            core_seconds,
        })
    }

    /// The time, in seconds. It can be too long for a [`Duration`].
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The time on one core or one GPU, in seconds.
    pub fn core_seconds(&self) -> f64 {
        self.core_seconds
    }

    /// The peak of memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.setup.peak_memory as u64
    }

    /// The method that would run.
    pub fn method(&self) -> Method {
        self.method
    }

    /// What would count: an instruction set, or `cuda`.
    pub fn backend(&self) -> &str {
        &self.setup.backend
    }

    /// The threads that would count.
    pub fn threads(&self) -> usize {
        self.setup.threads
    }

    /// The pieces of the whole count.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// The share of the whole count's work that is estimated, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// How long an estimate samples for. Samples of larger boards take longer each.
    pub fn sampling_time(n: u32) -> Duration {
        Duration::from_secs(if n <= 24 { 3 } else { 6 * u64::from(n.min(28) - 24) })
    }
}

impl Backend<'_> {
    /// Threads beyond the cores only take turns: they would slow each sample, and speed up nothing.
    fn real_workers(&self) -> usize {
        self.setup.workers.min(Resources::usable_cores())
    }

    /// Estimates the seconds that one worker would need for some pieces, while the others are busy too.
    /// Pieces are drawn in proportion to their expected cost, for about as long as `budget`, or until
    /// the count itself would have been done.
    pub(super) fn core_seconds(&self, pieces: &[usize], budget: Duration) -> Result<f64, Error> {
        let (workload, began) = (self.workload, Instant::now());
        let mut all = 0.0;
        let ends = Vec::from_iter(pieces.iter().map(|&piece| {
            all += workload.cost(piece);
            all
        }));
        if ends.is_empty() {
            return Ok(0.0);
        }
        let (drawn, workers) = (AtomicUsize::new(0), self.real_workers());
        let of_each_worker = self.pool.broadcast(|thread| {
            let mut guesses = Vec::new();
            while thread.index() < workers {
                self.cancel.check()?;
                let draw = drawn.fetch_add(1, Relaxed);
                let spent = began.elapsed();
                let outlasted = !guesses.is_empty() && spent.as_secs_f64() > mean(&guesses);
                if draw >= SAMPLES.end || draw >= SAMPLES.start && (spent > budget || outlasted) {
                    break;
                }
                let point = (0.5 + draw as f64 * GOLDEN_STEP).fract() * all;
                let piece = pieces[ends.partition_point(|&end| end < point)];
                let seconds = self.sample(piece, &mut Rng::with_seed(draw as u64))?;
                guesses.push(seconds * (all / workload.cost(piece)));
            }
            Ok(guesses)
        });
        Ok(mean(&of_each_worker.into_iter().collect::<Result<Vec<_>, Error>>()?.concat()))
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
