//! The time of a count, from a sample of its pieces.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{Backend, Fault};

/// Steps of this size around a circle leave no large gap, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// Samples that are taken whatever the time, and samples beyond which more would tell nothing.
const SAMPLES: std::ops::Range<usize> = 8..20_000;

/// Estimates the seconds that one worker would need for the whole plan, cut into `shards`, while the
/// others are busy too. Pieces are drawn in proportion to their expected cost, for about as long as
/// `budget`, or until the count itself would have been done.
pub fn core_seconds(backend: &Backend, shards: usize, budget: Duration) -> Result<f64, Fault> {
    let (plan, began) = (backend.plan, Instant::now());
    let mut all = 0.0;
    let ends = Vec::from_iter((0..plan.len()).map(|piece| {
        all += plan.cost(piece);
        all
    }));
    if ends.is_empty() {
        return Ok(0.0);
    }
    let drawn = AtomicUsize::new(0);
    let of_each_worker = backend.pool.broadcast(|thread| {
        let mut guesses = Vec::new();
        while thread.index() < backend.workers {
            let draw = drawn.fetch_add(1, Relaxed);
            let spent = began.elapsed();
            let outlasted = !guesses.is_empty() && spent.as_secs_f64() > mean(&guesses);
            if draw >= SAMPLES.end || draw >= SAMPLES.start && (spent > budget || outlasted) {
                break;
            }
            let point = (0.5 + draw as f64 * GOLDEN_STEP).fract() * all;
            let piece = ends.partition_point(|&end| end < point);
            guesses.push(
                backend.sample(piece, shards, &mut Rng::with_seed(draw as u64))?
                    * (all / plan.cost(piece)),
            );
        }
        Ok(guesses)
    });
    Ok(mean(&of_each_worker.into_iter().collect::<Result<Vec<_>, Fault>>()?.concat()))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
