//! What a finished run gives.

use std::time::Duration;

use super::job::Job;
use super::ledger::PartSums;
use super::methods::Method;

/// A run that finished: its count, and how it was reached.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) job: Job,
    pub(super) count: Option<u128>,
    pub(crate) parts: PartSums,
    pub(super) backend: String,
    pub(super) threads: usize,
    pub(super) elapsed: Duration,
    /// Whether earlier runs had counted some of it.
    pub(crate) resumed: bool,
}

impl Outcome {
    /// The number of solutions. A shard has none, since its sum is only a part.
    pub fn count(&self) -> Option<u128> {
        self.count
    }

    /// The method that ran. Unless one was named, it depends on the board, on the memory, and on
    /// the checkpoint.
    pub fn method(&self) -> Method {
        self.job.method
    }

    /// What counted: an instruction set, `cuda`, or `checkpoint` if that held every piece.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// The threads that counted, which can be fewer than were asked for.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The time that it took, with earlier runs on the same checkpoint.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
