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

    /// Thread counts over the curve's range, and the times that its Amdahl's law gives them.
    pub fn fitted(&self) -> Vec<(f64, f64)> {
        const STEPS: u32 = 48;
        let Some(law) = self.amdahl() else { return Vec::new() };
        let (fewest, time) = self.base();
        let ratio = self.points[self.points.len() - 1].0 as f64 / fewest;
        let steps = (0..=STEPS).map(|step| fewest * ratio.powf(f64::from(step) / f64::from(STEPS)));
        steps.map(|threads| (threads, time * law.speedup(fewest) / law.speedup(threads))).collect()
    }
}
