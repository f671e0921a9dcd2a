//! What a running count tells its caller.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::job::Job;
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

/// Hears how a count goes, on the thread that began it.
pub trait Observer {
    /// It is called at the start and many times a second. An error ends the count.
    fn progress(&mut self, progress: Progress) -> Result<(), Error>;

    fn notice(&mut self, _notice: Notice) {}

    /// All is done, so it is too late to stop.
    fn end(&mut self, progress: Progress) {
        let _ = self.progress(Progress { done: 1.0, ..progress });
    }
}

impl<F: FnMut(Progress) -> Result<(), Error>> Observer for F {
    fn progress(&mut self, progress: Progress) -> Result<(), Error> {
        self(progress)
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
    /// The checkpoint's file system cannot sync.
    Unsynced(PathBuf),
    DamagedLines {
        path: PathBuf,
        lines: usize,
    },
    /// The checkpoint lost so many pieces during the run, and has them again.
    Mended {
        path: PathBuf,
        pieces: usize,
    },
    /// The checkpoint has failed. This is the text that it should have, with so many pieces.
    Unsaved {
        text: String,
        pieces: usize,
    },
    /// The count goes on from what an earlier run saved there.
    Saved(PathBuf),
    /// A folder for saving has failed, and the next is tried, if there is one.
    CannotSave {
        cause: Error,
        next: Option<PathBuf>,
    },
    /// The rest of a job is now counted, into this file.
    Recording {
        job: Box<Job>,
        path: PathBuf,
    },
    Resuming {
        share: f64,
        pieces_left: usize,
    },
    /// Only so many threads fit the memory or the cores.
    FewerThreads(usize),
}
