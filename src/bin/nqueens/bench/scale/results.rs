//! What `nqueens scale` measured, and the rows that it saves.

use serde::Serialize;

use crate::bench::comparison::{Key, Saved, Timing};
use crate::bench::machine::Machine;
use crate::bench::standard;
use crate::bench::statistics::{Amdahl, Row};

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

/// A row in JSON and CSV. New fields go last.
#[derive(Serialize)]
pub struct Record<'a> {
    n: u32,
    method: String,
    threads: usize,
    times: Vec<f64>,
    median: f64,
    min: f64,
    max: f64,
    deviation: Option<f64>,
    speedup: f64,
    efficiency: f64,
    idle: f64,
    count: String,
    pinned: bool,
    backend: &'a str,
    #[serde(flatten)]
    machine: &'a Machine,
    serial_fraction: Option<f64>,
    split_rows: Option<u32>,
    #[serde(flatten)]
    standard: Option<StandardFields>,
}

#[derive(Serialize)]
struct StandardFields {
    score: f64,
    benchmark: u32,
    /// The counts in each run.
    repeats: Vec<usize>,
    noisy: bool,
}

impl Results {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.series.iter().flat_map(|series| &series.rows)
    }

    pub fn amdahl(&self, series: &Series) -> Option<Amdahl> {
        let points = Vec::from_iter(series.rows.iter().map(|row| (row.threads, row.times.median)));
        Amdahl::fit(&points, self.machine.cores.physical)
    }

    /// Why a row of the standard run may not repeat. More threads than cores always wait.
    pub fn noise(&self, row: &Row) -> Option<String> {
        let waiting = if row.threads > self.machine.cores.logical { 0.0 } else { row.waiting };
        standard::noise(&row.times, waiting).filter(|_| self.standard)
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

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        // To the nanosecond, since a large machine makes thousands of the standard counts a second.
        let seconds = |time: f64| (time * 1e9).round() / 1e9;
        self.series.iter().flat_map(move |series @ Series { work, rows, .. }| {
            let serial_fraction = self.amdahl(series).map(|law| law.serial_fraction);
            rows.iter().map(move |row| Record {
                n: work.n,
                method: work.method.to_string(),
                threads: row.threads,
                times: row.runs.iter().map(|run| seconds(run.seconds)).collect(),
                median: seconds(row.times.median),
                min: seconds(row.times.least),
                max: seconds(row.times.greatest),
                deviation: row.times.deviation.map(seconds),
                speedup: row.speedup,
                efficiency: row.efficiency,
                idle: row.idle,
                count: row.runs[0].count.to_string(),
                pinned: row.pinned,
                backend: &work.backend,
                machine: &self.machine,
                serial_fraction,
                split_rows: series.split_rows,
                standard: self.standard.then(|| StandardFields {
                    score: (100.0 * standard::score(row.times.median)).round() / 100.0,
                    benchmark: standard::VERSION,
                    repeats: row.runs.iter().map(|run| run.repeats).collect(),
                    noisy: self.noise(row).is_some(),
                }),
            })
        })
    }

    /// As much as a plot needs.
    pub fn as_saved(&self) -> Saved {
        let timing = |row: &Row| {
            let noisy = Some(self.noise(row).is_some());
            (row.threads, Timing { times: row.times, noisy, ..Timing::default() })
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
