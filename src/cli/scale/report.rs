//! The report of `nqueens scale`, in each format.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use super::table;
use crate::cli::output::{Format, Records, seconds};
use crate::cli::{Usage, words};
use crate::measure::{Processor, Row};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const HEADING: [&str; 8] =
    ["threads", "median", "least", "greatest", "deviation", "speed-up", "efficiency", "idle"];

/// Under this many seconds, waking the threads is a visible part of a run.
const SHORT_RUN: f64 = 0.2;

/// A deviation above this share of the median hides the differences that matter.
const NOISY: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Layout {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Layout {
    pub fn of_file(path: &Path) -> Result<Self, Usage> {
        let layout =
            path.extension().and_then(|ending| Layout::from_str(ending.to_str()?, true).ok());
        layout.ok_or_else(|| {
            Usage(format!("--output needs a file that ends in .json, .csv or .md, not {path:?}"))
        })
    }
}

#[derive(Serialize)]
struct ScaleRecord<'a> {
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
}

pub struct Report {
    pub n: u32,
    pub count: u128,
    pub pinned: bool,
    pub processor: Processor,
    /// By method, and then by ascending threads.
    pub rows: Vec<Row>,
}

impl Report {
    pub fn series(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.method == b.method)
    }

    pub fn machine(&self) -> String {
        let Processor { name, logical, physical, .. } = &self.processor;
        format!("{name}, {logical} logical and {physical} physical cores")
    }

    /// A table in text is at most `room` characters wide.
    pub fn render(&self, layout: Layout, room: usize) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        if let Layout::Json | Layout::Csv = layout {
            let mut records =
                Records::new(if layout == Layout::Json { Format::Json } else { Format::Csv });
            self.rows.iter().try_for_each(|row| records.write(&mut out, "", &self.record(row)))?;
            return Ok(out);
        }
        let (runs, pinned) = (
            words::counted(self.rows[0].times.len(), "run"),
            if self.pinned { ", pinned" } else { "" },
        );
        writeln!(out, "nqueens {VERSION} on {}.", self.machine())?;
        writeln!(out, "Q({}) = {}. Seconds, from {runs} each{pinned}.", self.n, self.count)?;
        for rows in self.series() {
            let mut lines = vec![HEADING.map(String::from)];
            lines.extend(rows.iter().map(cells));
            let table = match layout {
                Layout::Markdown => table::markdown(lines),
                _ => table::text(lines, room),
            };
            write!(out, "\nMethod {}, back end {}:\n\n{table}", rows[0].method, rows[0].backend)?;
        }
        Ok(out)
    }

    fn record<'a>(&'a self, row: &'a Row) -> ScaleRecord<'a> {
        ScaleRecord {
            n: self.n,
            method: row.method.name(),
            threads: row.threads,
            times: Vec::from_iter(row.times.iter().map(|&time| seconds(time))),
            median: seconds(row.median),
            min: seconds(row.least),
            max: seconds(row.greatest),
            deviation: seconds(row.deviation),
            speedup: row.speedup,
            efficiency: row.efficiency,
            idle: row.idle,
            count: self.count.to_string(),
            pinned: self.pinned,
            backend: &row.backend,
            processor: &self.processor.name,
            logical_cores: self.processor.logical,
            physical_cores: self.processor.physical,
            version: VERSION,
        }
    }

    /// Reasons not to trust the figures.
    pub fn warnings(&self, most_threads: usize) -> impl Iterator<Item = String> {
        let (cores, rows) = (self.processor.logical, &self.rows);
        let starved = self.series().any(|rows| rows[rows.len() - 1].threads < most_threads);
        let warnings = [
            (
                most_threads > cores,
                format!(
                    "{most_threads} threads exceed the {}, so they take turns",
                    words::counted(cores, "usable core")
                ),
            ),
            (
                starved,
                "some runs had fewer threads than were asked for, for want of memory or cores"
                    .into(),
            ),
            (
                rows.iter().any(|row| row.median < SHORT_RUN),
                format!("runs under {SHORT_RUN} s are too short to trust; try a larger board"),
            ),
            (
                rows.iter().any(|row| row.deviation > NOISY * row.median),
                "the runs are noisy, deviating by over 5%; stop other work, or try --pin".into(),
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }
}

fn cells(row: &Row) -> [String; 8] {
    let [median, least, greatest, deviation] =
        [row.median, row.least, row.greatest, row.deviation].map(|time| format!("{time:.4}"));
    let [efficiency, idle] =
        [row.efficiency, row.idle].map(|share| format!("{:.1}%", 100.0 * share));
    [
        row.threads.to_string(),
        median,
        least,
        greatest,
        deviation,
        format!("{:.2}", row.speedup),
        efficiency,
        idle,
    ]
}
