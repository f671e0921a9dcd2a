//! What a running count tells its caller.

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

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
    /// For work of your own, of which this share is done after this time.
    pub fn new(share: f64, elapsed: Duration) -> Self {
        Progress { done: share, running: elapsed, ..Progress::default() }
    }

    /// The pieces that are done, and all the pieces, unless the work is not told in pieces.
    pub fn pieces(&self) -> Option<(usize, usize)> {
        (self.pieces > 0).then_some((self.pieces_done, self.pieces))
    }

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

/// Hears how a count goes, on the thread that began it. A closure that takes a [`Progress`] is one
/// that ignores the notices, and `()` ignores everything.
pub trait Observer {
    /// It is called at the start, about twenty times a second, and at the end.
    fn progress(&mut self, _progress: Progress) {}

    /// It is called with each warning and each piece of news.
    fn notice(&mut self, _notice: Notice) {}
}

impl Observer for () {}

impl<F: FnMut(Progress)> Observer for F {
    fn progress(&mut self, progress: Progress) {
        self(progress);
    }
}

/// What a count tells as it starts, or on its way. None of it is an error. It prints as a sentence.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The bitmask search is used, because the colour join met this.
    FellBack(Error),
    /// Only so many threads have work. If the memory is why, so many bytes would feed them all at full speed.
    FewerThreads(usize, Option<u64>),
    /// This checkpoint cannot be locked, for this cause.
    Unlocked(PathBuf, io::Error),
    /// This checkpoint's file system cannot sync.
    Unsynced(PathBuf),
    /// This checkpoint has so many damaged lines.
    DamagedLines(PathBuf, usize),
    /// This checkpoint lost so many pieces during the run, and has them again.
    Mended(PathBuf, usize),
    /// The checkpoint has failed. This is the text that it should have, with so many pieces.
    Unsaved(String, usize),
    /// The count goes on from what an earlier run saved there.
    Saved(PathBuf),
    /// A folder for saving has failed, and this one is tried next, if there is one.
    CannotSave(Error, Option<PathBuf>),
    /// The rest of this job is now counted, into this file.
    Recording(Box<Job>, PathBuf),
    /// The count goes on from this point.
    Resuming(Progress),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted =
            |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        f.write_str(&match self {
            Self::FellBack(why) => format!("{why}, so the much slower bitmask search is used"),
            Self::FewerThreads(threads, None) => {
                format!("using {}, since the machine allows no more", counted(*threads, "thread"))
            }
            Self::FewerThreads(threads, Some(bytes)) => format!(
                "the memory gives work to only {}, and {} MiB would feed them all at full speed",
                counted(*threads, "thread"),
                bytes.div_ceil(1 << 20)
            ),
            Self::Unlocked(path, why) => {
                format!("cannot lock {path:?} ({why}), so take care that no other process uses it")
            }
            Self::Unsynced(path) => {
                format!("cannot sync {path:?}, so a power cut may lose its latest pieces")
            }
            Self::DamagedLines(path, lines) => format!(
                "{path:?} has {}; any piece that is lost is counted again",
                counted(*lines, "damaged line")
            ),
            Self::Mended(path, pieces) => format!(
                "{path:?} was deleted or changed during the run; wrote {} to it again",
                counted(*pieces, "piece")
            ),
            Self::Unsaved(_, pieces) => format!("cannot save {}", counted(*pieces, "piece")),
            Self::Saved(path) => format!("resuming the run that is saved in {path:?}"),
            Self::CannotSave(why, Some(next)) => format!("{why}, so this run is saved in {next:?}"),
            Self::CannotSave(why, None) => {
                format!("{why}, so this run is not saved, and a stop would lose it")
            }
            Self::Recording(_, path) => format!("recording in {path:?}"),
            Self::Resuming(from) => format!(
                "resuming from {:.1}%, with {} to go",
                (1000.0 * from.share()).floor() / 10.0,
                counted(from.pieces - from.pieces_done, "piece")
            ),
        })
    }
}
