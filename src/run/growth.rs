//! What the growth of the published counts predicts for larger boards.

use std::fmt;

use super::job::Problem;
use crate::board::published;

/// Each of the last ratios Q(n)/Q(n − 1) is 0.35 to 0.42 above the one before.
const RATIO_STEP: f64 = 0.385;

/// The share of a prediction by which a total may differ from it.
const TOLERANCE: f64 = 0.02;

/// How near a total is to what the growth of the smaller boards' counts predicts. It prints as a
/// sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The predicted count.
    pub predicted: f64,
    /// The share of the prediction by which the total lies above it, or below it if negative.
    pub deviation: f64,
}

impl Growth {
    /// Holds a total against the prediction. Returns `None` unless the problem is a whole bare
    /// board that has no confirmed count.
    pub fn of(problem: &Problem, total: u128) -> Option<Self> {
        let n = problem.board.size();
        let is_whole_board = !problem.board.has_restrictions() && problem.symmetry.is_none();
        if !is_whole_board || published::count(n, false).is_some() {
            return None;
        }
        // The symmetric solutions are too few to matter here.
        let images = if problem.unique { 8.0 } else { 1.0 };
        let predicted = predicted_count(n) / images;
        Some(Growth { predicted, deviation: total as f64 / predicted - 1.0 })
    }

    pub(super) fn is_plausible(&self) -> bool {
        self.deviation.abs() <= TOLERANCE
    }

    /// A phrase such as `0.27% below the 2.898e19 that the growth of the smaller counts predicts`.
    pub(super) fn nearness(&self) -> String {
        let percent = 100.0 * self.deviation.abs();
        let side = if self.deviation < 0.0 { "below" } else { "above" };
        let predicted = self.predicted;
        format!(
            "{percent:.2}% {side} the {predicted:.3e} that the growth of the smaller counts predicts"
        )
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the total is {}", self.nearness())
    }
}

fn predicted_count(n: u32) -> f64 {
    let known_or_predicted = |size| {
        let known = published::count(size, false).or(published::computed_once(size));
        known.map_or_else(|| predicted_count(size), |count| count as f64)
    };
    let last = known_or_predicted(n - 1);
    last * (last / known_or_predicted(n - 2) + RATIO_STEP)
}
