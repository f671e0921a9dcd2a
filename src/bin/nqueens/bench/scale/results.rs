//! What `nqueens scale` measured, and the rows that it saves.

use nqueens::TimedRun;
use serde_json::{Value, json};

use crate::bench::comparison::{Key, Saved, Timing};
use crate::bench::machine::Machine;
use crate::bench::standard;
use crate::bench::statistics::{Amdahl, Times, median};
use crate::output;

pub struct Results {
    /// Whether they are of the standard run.
    pub standard: bool,
    pub machine: Machine,
    /// By ascending size.
    pub series: Vec<Series>,
}

pub struct Series {
    pub work: Key,
    pub split_rows: Option<u32>,
    /// By ascending threads.
    pub rows: Vec<Row>,
}

/// The runs of one count at one thread count.
#[derive(Default)]
pub struct Row {
    pub threads: usize,
    pub runs: Vec<Run>,
}

pub struct Run {
    pub timed: TimedRun,
    /// The share of its threads' busy time in which they had no core, or 0 if that was not measured.
    pub waiting: f64,
}

impl Row {
    pub fn times(&self) -> Times {
        Times::of(&Vec::from_iter(self.runs.iter().map(|run| run.timed.seconds)))
    }

    pub fn idle(&self) -> f64 {
        median(self.runs.iter().map(|run| run.timed.idle))
    }

    pub fn is_pinned(&self) -> bool {
        self.runs.iter().all(|run| run.timed.pinned)
    }
}

impl Series {
    /// Against the fewest threads.
    pub fn speedup(&self, row: &Row) -> f64 {
        self.rows[0].times().median / row.times().median
    }

    pub fn efficiency(&self, row: &Row) -> f64 {
        self.speedup(row) * self.rows[0].threads as f64 / row.threads as f64
    }
}

impl Results {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.series.iter().flat_map(|series| &series.rows)
    }

    pub fn amdahl(&self, series: &Series) -> Option<Amdahl> {
        let points =
            Vec::from_iter(series.rows.iter().map(|row| (row.threads, row.times().median)));
        Amdahl::fit(&points, self.machine.cores.physical)
    }

    /// Why a row of the standard run may not repeat. More threads than cores always wait.
    pub fn noise(&self, row: &Row) -> Option<String> {
        let waiting = if row.threads > self.machine.cores.logical {
            0.0
        } else {
            median(row.runs.iter().map(|run| run.waiting))
        };
        standard::noise(&row.times(), waiting).filter(|_| self.standard)
    }

    /// The rows that give one-core and all-core scores, where they were run.
    pub fn scored(&self) -> impl Iterator<Item = (&'static str, &Series, &Row)> {
        let scores = [("One-core", 1), ("All-core", self.machine.cores.logical)];
        self.series.iter().filter(|_| self.standard).flat_map(move |series| {
            scores.into_iter().filter_map(move |(name, threads)| {
                Some((name, series, series.rows.iter().find(|row| row.threads == threads)?))
            })
        })
    }

    pub fn records(&self) -> impl Iterator<Item = Value> {
        self.series.iter().flat_map(move |series| {
            let law = self.amdahl(series);
            series.rows.iter().map(move |row| self.record(series, row, law))
        })
    }

    fn record(&self, series: &Series, row: &Row, law: Option<Amdahl>) -> Value {
        // To the nanosecond, since a large machine makes thousands of the standard counts a second.
        let (seconds, times) = (|time: f64| (time * 1e9).round() / 1e9, row.times());
        let measured = json!({
            "n": series.work.n,
            "method": series.work.method,
            "threads": row.threads,
            "times": Vec::from_iter(row.runs.iter().map(|run| seconds(run.timed.seconds))),
            "median": seconds(times.median),
            "min": seconds(times.least),
            "max": seconds(times.greatest),
            "deviation": times.deviation.map(seconds),
            "speedup": series.speedup(row),
            "efficiency": series.efficiency(row),
            "idle": row.idle(),
            "count": row.runs[0].timed.count.to_string(),
            "pinned": row.is_pinned(),
            "backend": series.work.backend,
        });
        let mut record = output::all_fields([measured, json!(self.machine)]);
        record["serial_fraction"] = json!(law.map(|law| law.serial_fraction));
        record["split_rows"] = json!(series.split_rows);
        if self.standard {
            record["score"] = json!((100.0 * standard::score(times.median)).round() / 100.0);
            record["benchmark"] = json!(standard::VERSION);
            record["repeats"] = row.runs.iter().map(|run| run.timed.repeats).collect();
            record["noisy"] = json!(self.noise(row).is_some());
        }
        record
    }

    /// As much as a plot needs.
    pub fn as_saved(&self) -> Saved {
        let timing = |row: &Row| {
            let noisy = Some(self.noise(row).is_some());
            (row.threads, Timing { times: row.times(), noisy, ..Timing::default() })
        };
        let series = |it: &Series| (it.work.clone(), it.rows.iter().map(timing).collect());
        Saved {
            processor: self.machine.processor.clone(),
            logical_cores: Some(self.machine.cores.logical),
            physical_cores: Some(self.machine.cores.physical),
            version: self.machine.version.into(),
            commit: self.machine.commit.unwrap_or_default().into(),
            series: self.series.iter().map(series).collect(),
            ..Saved::default()
        }
    }
}
