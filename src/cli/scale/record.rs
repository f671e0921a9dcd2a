//! A row of `nqueens scale` in JSON and CSV. New fields go last.

use serde::Serialize;

use super::results::{Results, Series, VERSION};
use crate::measure::{Row, System, standard};

#[derive(Serialize)]
pub struct ScaleRecord<'a> {
    n: u32,
    method: &'a str,
    threads: usize,
    times: Vec<f64>,
    median: f64,
    min: f64,
    max: f64,
    deviation: f64,
    speedup: f64,
    efficiency: f64,
    idle: f64,
    count: String,
    pinned: bool,
    backend: &'a str,
    processor: &'a str,
    logical_cores: usize,
    physical_cores: usize,
    version: &'a str,
    #[serde(flatten)]
    system: &'a System,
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

pub fn of<'a>(results: &'a Results, series: &'a Series, row: &Row) -> ScaleRecord<'a> {
    // To the nanosecond, since a large machine makes thousands of the standard counts a second.
    let seconds = |time: f64| (time * 1e9).round() / 1e9;
    ScaleRecord {
        n: series.size(),
        method: series.job.method.name(),
        threads: row.threads,
        times: row.runs.iter().map(|run| seconds(run.seconds)).collect(),
        median: seconds(row.times.median),
        min: seconds(row.times.least),
        max: seconds(row.times.greatest),
        deviation: seconds(row.times.deviation),
        speedup: row.speedup,
        efficiency: row.efficiency,
        idle: row.idle,
        count: row.runs[0].count.to_string(),
        pinned: row.pinned,
        backend: &series.backend,
        processor: &results.processor.name,
        logical_cores: results.processor.logical,
        physical_cores: results.processor.physical,
        version: VERSION,
        system: &results.system,
        serial_fraction: series.amdahl(&results.processor).map(|law| law.serial_fraction),
        split_rows: series.job.splits().then_some(series.job.split_rows),
        standard: results.standard.then(|| StandardFields {
            score: (100.0 * standard::score(row.times.median)).round() / 100.0,
            benchmark: standard::VERSION,
            repeats: row.runs.iter().map(|run| run.repeats).collect(),
            noisy: results.disturbance(row).is_some(),
        }),
    }
}
