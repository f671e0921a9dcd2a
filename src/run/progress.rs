//! What a running count tells its caller.

use std::time::Duration;

use super::ledger::Ledger;
use super::notice::Notice;
use super::shard::{Shards, pieces_of};
use super::workload::Workload;

/// How far a count, or its shard, has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The share of the work that earlier runs on the same checkpoint did.
    pub(crate) earlier_share: f64,
    /// The time that earlier runs on the same checkpoint took.
    pub(crate) earlier_time: Duration,
    /// The share of this run's work that is done.
    pub(crate) done: f64,
    /// This run's time.
    pub(crate) running: Duration,
    /// The pieces that this run and earlier ones have finished.
    pub(crate) pieces_done: usize,
    /// The pieces of the count or its shards, and 0 for work that is not told in pieces.
    pub(crate) pieces: usize,
}

impl Progress {
    /// The progress of work of your own, of which this share is done after this time.
    pub fn new(share: f64, elapsed: Duration) -> Self {
        Progress { done: share, running: elapsed, ..Progress::default() }
    }

    /// Where a run of some shards, or of all, begins.
    pub(crate) fn at_start(
        workload: &Workload,
        ledger: &Ledger,
        shards: Option<&Shards>,
        earlier_time: Duration,
    ) -> Self {
        let pieces = || pieces_of(shards, workload.len());
        Progress {
            earlier_share: ledger.share_done(workload, shards),
            earlier_time,
            pieces_done: pieces().filter(|&piece| ledger.subtotal(piece).is_some()).count(),
            pieces: pieces().count(),
            ..Progress::default()
        }
    }

    /// The pieces that are done, and all the pieces, unless the work is not told in pieces.
    pub fn pieces(&self) -> Option<(usize, usize)> {
        (self.pieces > 0).then_some((self.pieces_done, self.pieces))
    }

    /// The share of the work that is done, from 0 to 1, with what a checkpoint already held.
    pub fn share(&self) -> f64 {
        (1.0 - (1.0 - self.earlier_share) * (1.0 - self.done)).clamp(0.0, 1.0)
    }

    /// The time so far, with earlier runs on the same checkpoint.
    pub fn elapsed(&self) -> Duration {
        self.earlier_time + self.running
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
    /// Hears the progress at the start, about twenty times a second, and at the end.
    fn progress(&mut self, _progress: Progress) {}

    /// Hears each warning and each piece of news.
    fn notice(&mut self, _notice: Notice) {}
}

impl Observer for () {}

impl<F: FnMut(Progress)> Observer for F {
    fn progress(&mut self, progress: Progress) {
        self(progress);
    }
}
