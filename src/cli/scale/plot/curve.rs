//! The timings of one count against threads.

use super::panel::Point;
use crate::measure::{Amdahl, Times};

pub struct Curve {
    /// Where it was read from, in a comparison.
    pub file: Option<String>,
    pub n: u32,
    pub method: String,
    pub backend: String,
    pub physical_cores: Option<usize>,
    /// At least one, by ascending threads.
    pub points: Vec<(usize, Times)>,
}

impl Curve {
    /// What the curves of a sweep over sizes have in common.
    pub fn family(&self) -> (Option<&str>, &str, &str) {
        (self.file.as_deref(), &self.method, &self.backend)
    }

    pub fn amdahl(&self) -> Option<Amdahl> {
        let medians = self.points.iter().map(|(threads, times)| (*threads, times.median));
        Amdahl::fit(&Vec::from_iter(medians), self.physical_cores.unwrap_or(usize::MAX))
    }

    /// The fewest threads, and their time.
    pub fn base(&self) -> (f64, f64) {
        (self.points[0].0 as f64, self.points[0].1.median)
    }

    /// The points of some function of the threads and the time.
    pub fn map(&self, value: impl Fn(f64, f64) -> f64) -> Vec<Point> {
        let point = |&(threads, Times { median, least, greatest, .. })| {
            let x = threads as f64;
            Point { x, y: value(x, median), bar: [value(x, least), value(x, greatest)] }
        };
        self.points.iter().map(point).collect()
    }

    /// The time that the fitted law gives at `threads`.
    pub fn fitted_time(&self, law: &Amdahl, threads: f64) -> f64 {
        let (fewest, time) = self.base();
        time * law.speedup(fewest) / law.speedup(threads)
    }
}
