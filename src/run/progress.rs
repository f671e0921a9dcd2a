//! What a running count tells its caller.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::Error;

/// How far a count, or its shard, has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The share of the work, and the time, of earlier runs on the same checkpoint.
    pub(crate) earlier: (f64, Duration),
    /// The share of this run's work that is done.
    pub(crate) done: f64,
    /// This run's time.
    pub(crate) running: Duration,
    /// With those of earlier runs.
    pub(crate) pieces_done: usize,
    /// Of the count or its shards, and 0 for work that is not told in pieces.
    pub(crate) pieces: usize,
}

impl Progress {
    /// The share of the work that is done, from 0 to 1, with what a checkpoint already held.
    pub fn share(&self) -> f64 {
        (1.0 - (1.0 - self.earlier.0) * (1.0 - self.done)).clamp(0.0, 1.0)
    }

    /// The time so far, with earlier runs on the same checkpoint.
    pub fn elapsed(&self) -> Duration {
        self.earlier.1 + self.running
    }

    /// The time left at this run's pace, once it has one.
    pub fn time_left(&self) -> Option<Duration> {
        let left = self.running.as_secs_f64() * (1.0 - self.done).max(0.0) / self.done;
        Duration::try_from_secs_f64(left).ok()
    }
}

/// What a count tells as it starts, or on its way. None of it is an error.
#[derive(Debug)]
pub enum Notice {
    /// The bitmask search is used, because the colour join met this.
    FellBack(Error),
    /// The checkpoint's file system has no locks.
    Unlocked {
        path: PathBuf,
        cause: io::Error,
    },
    DamagedLines {
        path: PathBuf,
        lines: usize,
    },
    /// The checkpoint lost so many pieces during the run, and has them again.
    Mended {
        path: PathBuf,
        pieces: usize,
    },
    Resuming {
        share: f64,
        pieces_left: usize,
    },
    /// Only so many threads fit the memory or the cores.
    FewerThreads(usize),
}
