//! What the times of some runs say.

use super::timing::Run;

/// The times of several runs of the same work, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub runs: usize,
    pub median: f64,
    pub least: f64,
    pub greatest: f64,
    /// The sample standard deviation, and 0 for a single run.
    pub deviation: f64,
}

impl Times {
    /// There is at least one.
    pub fn of(times: &[f64]) -> Self {
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
        Times {
            runs: times.len(),
            median: median(times.iter().copied()),
            least: times.iter().copied().fold(f64::INFINITY, f64::min),
            greatest: times.iter().copied().fold(0.0, f64::max),
            deviation: (squares / (times.len() - 1).max(1) as f64).sqrt(),
        }
    }

    /// The same spread around another median.
    pub fn around(self, median: f64) -> Self {
        let [least, greatest, deviation] =
            [self.least, self.greatest, self.deviation].map(|time| time * (median / self.median));
        Times { runs: self.runs, median, least, greatest, deviation }
    }

    /// Whether the two ranges overlap. A single run says nothing of the noise.
    pub fn within_noise_of(&self, other: &Times) -> Option<bool> {
        let overlap = self.least <= other.greatest && other.least <= self.greatest;
        (self.runs > 1 && other.runs > 1).then_some(overlap)
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

/// The statistics of one count at one thread count.
#[derive(Clone, Debug)]
pub struct Row {
    pub threads: usize,
    pub runs: Vec<Run>,
    pub times: Times,
    /// Against the smallest thread count.
    pub speedup: f64,
    pub efficiency: f64,
    pub idle: f64,
    pub waiting: f64,
    /// In every run.
    pub pinned: bool,
}

/// `runs` has at least one run for each thread count, the smallest first.
pub fn rows(runs: &[Vec<Run>]) -> Vec<Row> {
    let times = |runs: &[Run]| Times::of(&Vec::from_iter(runs.iter().map(|run| run.seconds)));
    let (base_time, base_threads) = (times(&runs[0]).median, runs[0][0].threads);
    let row = |runs: &Vec<Run>| {
        let (times, threads) = (times(runs), runs[0].threads);
        let speedup = base_time / times.median;
        Row {
            threads,
            runs: runs.clone(),
            times,
            speedup,
            efficiency: speedup * base_threads as f64 / threads as f64,
            idle: median(runs.iter().map(|run| run.idle)),
            waiting: median(runs.iter().map(|run| run.waiting)),
            pinned: runs.iter().all(|run| run.pinned),
        }
    };
    runs.iter().map(row).collect()
}

/// Amdahl's law: on p threads, the time is in proportion to s + (1 − s) / p.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amdahl {
    /// s, from 0 to 1.
    pub serial_fraction: f64,
    /// How many of the thread counts it was fitted to, from the smallest.
    pub fitted: usize,
}

impl Amdahl {
    /// Fits ascending thread counts and their seconds, by least squares of the relative errors.
    ///
    /// Threads that share a core are slow for another reason, so they are left out if that leaves
    /// two thread counts.
    pub fn fit(points: &[(usize, f64)], physical_cores: usize) -> Option<Self> {
        let own_cores = points.partition_point(|&(threads, _)| threads <= physical_cores);
        let points = if own_cores >= 2 { &points[..own_cores] } else { points };
        // Ideally serial · x + parallel · y = 1 at every point.
        let terms = points.iter().map(|&(threads, time)| (1.0 / time, 1.0 / time / threads as f64));
        let sum = |term: fn(f64, f64) -> f64| terms.clone().map(|(x, y)| term(x, y)).sum::<f64>();
        let (x, y, xy) = (sum(|x, _| x), sum(|_, y| y), sum(|x, y| x * y));
        let serial = (x * sum(|_, y| y * y) - y * xy).max(0.0);
        let parallel = (y * sum(|x, _| x * x) - x * xy).max(0.0);
        let serial_fraction = serial / (serial + parallel);
        (points.len() >= 2 && serial_fraction.is_finite())
            .then_some(Amdahl { serial_fraction, fitted: points.len() })
    }

    /// Any two points fit the law, so they do not test it.
    pub fn is_hint(&self) -> bool {
        self.fitted < 3
    }

    /// Against one thread.
    pub fn speedup(&self, threads: f64) -> f64 {
        1.0 / (self.serial_fraction + (1.0 - self.serial_fraction) / threads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_are_against_the_smallest_thread_count() {
        let run = |threads, seconds| Run {
            seconds,
            idle: seconds / 100.0,
            threads,
            pinned: seconds > 4.0,
            ..Run::default()
        };
        let runs = [vec![run(2, 14.0), run(2, 10.0), run(2, 12.0)], vec![run(8, 5.0), run(8, 3.0)]];
        let [two, eight] = &rows(&runs)[..] else { panic!() };
        let times = Times { runs: 3, median: 12.0, least: 10.0, greatest: 14.0, deviation: 2.0 };
        assert_eq!(
            (two.times, two.efficiency, two.pinned, eight.pinned),
            (times, 1.0, true, false)
        );
        assert_eq!(
            [eight.times.median, eight.speedup, eight.efficiency, eight.idle],
            [4.0, 3.0, 0.75, 0.04]
        );
    }

    #[test]
    fn the_fit_finds_the_serial_fraction_within_the_physical_cores() {
        let law = |threads: usize| (threads, 7.0 * (0.05 + 0.95 / threads.min(8) as f64));
        for (threads, fitted) in [(&[1, 2][..], 2), (&[2, 3, 8], 3), (&[1, 2, 4, 8, 16], 4)] {
            let fit = Amdahl::fit(&Vec::from_iter(threads.iter().copied().map(law)), 8).unwrap();
            assert!((fit.serial_fraction - 0.05).abs() < 1e-9 && fit.fitted == fitted, "{fit:?}");
        }
        let fraction = |second| Amdahl::fit(&[(1, 1.0), (2, second)], 1).unwrap().serial_fraction;
        assert_eq!([fraction(0.4), fraction(3.0)], [0.0, 1.0]);
        assert_eq!(Amdahl::fit(&[(4, 0.3)], 8), None);
    }
}
