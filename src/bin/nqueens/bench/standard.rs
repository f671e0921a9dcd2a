//! The standard run.
//!
//! No one board suits both a slow core and 256 fast ones: it takes minutes on the first, or leaves
//! the others idle. So the unit of work is one count of a small board, and the threads share the
//! pieces of as many whole counts as fill a run.

use std::time::Duration;

use nqueens::Method;

use super::statistics::{self, Times};

/// The standard run's version, which goes up with any change to the work or to the score's unit.
pub const VERSION: u32 = 1;
pub const SIZE: u32 = 15;
pub const METHOD: Method = Method::Bitmask;

/// What a round over all thread counts may take, so that five leave half of the minute spare.
const ROUND: Duration = Duration::from_secs(6);

/// Longer runs would be no steadier.
const LONGEST_RUN: Duration = Duration::from_secs(2);

/// With this deviation, two medians of five runs differ by under 3% about 19 times in 20.
const STEADY_DEVIATION: f64 = 0.02;

/// Counts a minute, from the seconds of one.
pub fn score(seconds: f64) -> f64 {
    60.0 / seconds
}

pub fn run_length(thread_counts: usize) -> Duration {
    (ROUND / thread_counts as u32).min(LONGEST_RUN)
}

/// Why a score may not repeat within 3%. A steady load shows only in the share of `waiting`.
pub fn noise(times: &Times, waiting: f64) -> Option<String> {
    let Some(deviation) = times.deviation.map(|deviation| deviation / times.median) else {
        return Some("one run cannot show that it is steady".into());
    };
    statistics::noise(deviation, STEADY_DEVIATION, waiting)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_runs_a_steady_load_and_a_single_run_are_all_noticed() {
        let noise = |times: &[f64], waiting| noise(&Times::of(times), waiting);
        assert_eq!(noise(&[0.99, 1.0, 1.01], 0.01), None);
        assert_eq!(noise(&[0.95, 1.0, 1.05], 0.01).unwrap(), "runs deviated by 5.0%");
        assert!(noise(&[1.0; 3], 0.5).unwrap().contains("50% of the time"));
        assert!(noise(&[1.0], 0.0).unwrap().contains("one run"));
    }
}
