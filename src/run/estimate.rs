//! The time of a count, from a sample of its pieces.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::backend::Backend;
use super::methods::Method;
use super::progress::Observer;
use super::workload::Workload;
use crate::error::Error;
use crate::work::{Device, PieceHandle, Resources, Setup, Spent};

/// Steps of this size around a circle leave no large gap, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// Samples that are taken whatever the time, and samples beyond which more would tell nothing.
const SAMPLES: std::ops::Range<usize> = 8..20_000;

/// The work that a dying machine may lose with its shard, in seconds of one core.
const LONGEST_SHARD: f64 = 7200.0;

/// So many shards balance unequal machines, unless each would take under a minute of one core.
const ENOUGH_SHARDS: f64 = 100.0;

/// With fewer pieces than this, shards would differ much in their time.
const FEWEST_PIECES_IN_A_SHARD: f64 = 12.0;

/// What a count is expected to take on this machine.
#[derive(Clone, Debug)]
pub struct Estimate {
    method: Method,
    setup: Setup,
    pieces: usize,
    share: f64,
    workers: usize,
    sample: Sample,
}

impl Estimate {
    /// The estimate for some pieces of a workload.
    pub(crate) fn of(
        workload: &Workload,
        pieces: &[usize],
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let add = |sum, piece| sum + workload.cost(piece);
        let share = pieces.iter().copied().fold(0.0, add)
            / (0..workload.len()).fold(0.0, add).max(f64::MIN_POSITIVE);
        let backend = Backend::new(workload, resources, observer)?;
        let budget = Self::sampling_time(workload.job.problem.board.size());
        let mut sample = backend.take_sample(pieces, budget)?;
        // A thread that waits for its GPU lacks no core.
        if resources.device == Device::Gpu {
            sample.waiting = 0.0;
        }
        Ok(Estimate {
            method: workload.job.method,
            workers: backend.real_workers(),
            setup: backend.setup,
            pieces: workload.len(),
            share,
            sample,
        })
    }

    /// The time in seconds, if the count has the cores to itself. It can be too long for a
    /// [`Duration`].
    pub fn seconds(&self) -> f64 {
        self.sample.core_seconds / self.workers as f64
    }

    /// The processor time, or the time on one GPU, in seconds.
    pub fn core_seconds(&self) -> f64 {
        self.sample.core_seconds
    }

    /// The range of [`Estimate::core_seconds`] that the spread of the samples supports, with 95%
    /// confidence.
    pub fn core_seconds_range(&self) -> RangeInclusive<f64> {
        let Sample { core_seconds, margin, .. } = self.sample;
        (core_seconds - margin).max(0.0)..=core_seconds + margin
    }

    /// The share of the sampling in which the threads had to wait for a core, from 0 to 1.
    pub fn waiting(&self) -> f64 {
        self.sample.waiting
    }

    /// A round number of shards into which to divide the whole count for a fleet.
    pub fn suggested_shards(&self) -> u32 {
        let whole = self.sample.core_seconds / self.share.max(f64::MIN_POSITIVE);
        let wanted = (whole / LONGEST_SHARD).max((whole / 60.0).min(ENOUGH_SHARDS));
        let shards = wanted.min(self.pieces as f64 / FEWEST_PIECES_IN_A_SHARD).max(1.0) as u32;
        shards - shards % 10u32.pow(shards.ilog10())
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

/// What the samples of some pieces say of their time on one worker.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub core_seconds: f64,
    /// Half the width of the mean's 95% confidence interval.
    margin: f64,
    /// The share of the sampling in which the threads had no core.
    waiting: f64,
}

impl Backend<'_> {
    /// The workers that can really count at once. Threads beyond the cores only take turns: they
    /// would slow each sample, and speed up nothing.
    fn real_workers(&self) -> usize {
        self.setup.workers.min(Resources::usable_cores())
    }

    /// Samples some pieces, while all workers are busy. Pieces are drawn in proportion to their
    /// expected cost, for about as long as `budget`, or until the count itself would have been done.
    pub(super) fn take_sample(&self, pieces: &[usize], budget: Duration) -> Result<Sample, Error> {
        if pieces.is_empty() {
            return Ok(Sample::default());
        }
        let began = Instant::now();
        let mut all = 0.0;
        let ends = Vec::from_iter(pieces.iter().map(|&piece| {
            all += self.workload.cost(piece);
            all
        }));
        let drawn = AtomicUsize::new(0);
        let guess_repeatedly = || {
            let mut guesses = Vec::new();
            loop {
                self.cancel.check()?;
                let draw = drawn.fetch_add(1, Relaxed);
                let spent = began.elapsed();
                let outlasted = !guesses.is_empty() && spent.as_secs_f64() > mean(&guesses);
                if draw >= SAMPLES.end || draw >= SAMPLES.start && (spent > budget || outlasted) {
                    return Ok::<_, Error>(guesses);
                }
                let point = (0.5 + draw as f64 * GOLDEN_STEP).fract() * all;
                let piece = pieces[ends.partition_point(|&end| end < point)];
                let seconds = self.sample(piece, &mut Rng::with_seed(draw as u64))?;
                guesses.push(seconds * (all / self.workload.cost(piece)));
            }
        };
        let stopwatch = PieceHandle::unwatched();
        let workers = self.real_workers();
        let of_each_thread = self.pool.broadcast(|thread| {
            if thread.index() < workers {
                stopwatch.timed(guess_repeatedly)
            } else {
                Ok(Vec::new())
            }
        });
        let guesses = of_each_thread.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        let waiting = Spent::waiting(&stopwatch.finish());
        Ok(Sample { core_seconds: mean(&guesses), margin: margin(&guesses), waiting })
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Half the width of the 95% confidence interval for the mean of eight or more values.
fn margin(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = mean(values);
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    // Within 1% of the 97.5% quantile of Student's distribution.
    let quantile = 1.96 + 2.75 / (count - 1.0);
    quantile * (variance / count).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_that_of_students_distribution() {
        // These have a standard deviation of √6, and the quantile for eight values is 2.365.
        let expected = 2.365 * (6.0f64 / 8.0).sqrt();
        let found = margin(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        assert!((found / expected - 1.0).abs() < 0.01, "{found}");
    }
}
