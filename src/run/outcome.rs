//! What a finished run gives.

use std::time::Duration;

use super::basis::Basis;
use super::job::{Job, Problem};
use super::ledger::{Ledger, SectionSums};
use super::methods::Method;
use super::workload::{ALL_SOLUTIONS, Workload};
use crate::error::Error;

/// What a run did to reach its outcome.
#[derive(Clone, Debug)]
pub struct Effort {
    pub backend: String,
    pub threads: usize,
    /// The time that it took, with earlier runs on the same checkpoint.
    pub elapsed: Duration,
    /// Whether earlier runs had counted some pieces.
    pub is_resumed: bool,
}

/// A run that finished: its count, and how it was reached.
#[derive(Clone, Debug)]
pub struct Outcome {
    job: Job,
    total: Option<(u128, Basis)>,
    sections: SectionSums,
    effort: Effort,
}

impl Outcome {
    /// Adds up a ledger, which must be complete unless the run `is_shard`.
    pub(crate) fn new(
        workload: &Workload,
        ledger: &Ledger,
        is_shard: bool,
        effort: Effort,
    ) -> Result<Self, Error> {
        let total = if is_shard { None } else { Some(ledger.total(workload)?) };
        Ok(Outcome { job: workload.job, total, sections: ledger.sums(workload.sections()), effort })
    }

    /// The outcome of counting an image of a problem's board, as one of that problem.
    pub(crate) fn answering(mut self, problem: Problem) -> Self {
        if self.job.problem != problem {
            self.job.problem = problem;
            // An image can have the colours swapped, and so other classes.
            self.sections.keep_only(ALL_SOLUTIONS);
        }
        self
    }

    /// The number of solutions. A shard has none, since its sum is only a part.
    pub fn count(&self) -> Option<u128> {
        self.total.map(|(count, _)| count)
    }

    /// What the count was checked against.
    pub fn basis(&self) -> Option<Basis> {
        self.total.map(|(_, basis)| basis)
    }

    /// What was counted, and how.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Whether earlier runs had counted some of it.
    pub fn is_resumed(&self) -> bool {
        self.effort.is_resumed
    }

    /// Compares the count with the same count by another route or method. If they differ,
    /// [`Error::Miscount`] names the smallest section on which they do.
    pub fn confirm(&self, other: &Outcome) -> Result<(), Error> {
        if self.job.problem != other.job.problem {
            return Err(Error::Miscount("the two counts are of different problems".into()));
        }
        self.sections.compare(&other.sections)
    }

    /// The method that ran. Unless one was named, it depends on the board, on the memory, and on
    /// the checkpoint.
    pub fn method(&self) -> Method {
        self.job.method
    }

    /// What counted: an instruction set, `cuda`, or `checkpoint` if that held every piece.
    pub fn backend(&self) -> &str {
        &self.effort.backend
    }

    /// The threads that counted, which can be fewer than were asked for.
    pub fn threads(&self) -> usize {
        self.effort.threads
    }

    /// The time that it took, with earlier runs on the same checkpoint.
    pub fn elapsed(&self) -> Duration {
        self.effort.elapsed
    }
}
