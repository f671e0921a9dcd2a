//! What `nqueens scale` measured.

use crate::measure::{Amdahl, Processor, Row, System, standard};
use crate::run::Job;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Results {
    /// Whether they are of the standard run.
    pub standard: bool,
    pub processor: Processor,
    pub system: System,
    /// By ascending size.
    pub series: Vec<Series>,
}

/// One count on one back end.
pub struct Series {
    pub job: Job,
    pub backend: String,
    /// By ascending threads.
    pub rows: Vec<Row>,
}

impl Series {
    pub fn size(&self) -> u32 {
        self.job.problem.board.size()
    }

    pub fn amdahl(&self, processor: &Processor) -> Option<Amdahl> {
        let points = Vec::from_iter(self.rows.iter().map(|row| (row.threads, row.times.median)));
        Amdahl::fit(&points, processor.physical)
    }
}

impl Results {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.series.iter().flat_map(|series| &series.rows)
    }

    /// Why a row of the standard run may not repeat. More threads than cores always wait.
    pub fn disturbance(&self, row: &Row) -> Option<String> {
        standard::disturbance(row).filter(|_| row.threads <= self.processor.logical)
    }

    /// The rows of a series that give the one-core and the all-core score, where they were run.
    pub fn scored<'a>(&self, series: &'a Series) -> impl Iterator<Item = (&'static str, &'a Row)> {
        let scores = [("One-core", 1), ("All-core", self.processor.logical)];
        scores.into_iter().filter_map(|(name, threads)| {
            Some((name, series.rows.iter().find(|row| row.threads == threads)?))
        })
    }
}
