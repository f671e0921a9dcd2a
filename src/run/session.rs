//! One run of a workload, from what is already done to its outcome.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backend::Backend;
use super::count::Count;
use super::entry::{Entry, Origin, Purpose, Stamp};
use super::ledger::Ledger;
use super::outcome::Outcome;
use super::progress::{Notice, Observer, Progress};
use super::runner::Event;
use super::shard::Shards;
use super::workload::Workload;
use crate::error::Error;
use crate::work::{Resources, Setup};

/// Where finished pieces are kept beyond the run.
pub trait Store {
    /// It is called with each finished piece, and many times a second with none.
    fn update(&mut self, new: Option<Entry>, observer: &mut dyn Observer) -> Result<(), Error>;

    /// Makes sure that every piece is on the disk. It is called however the run ends.
    fn finish(&mut self, _observer: &mut dyn Observer) -> Result<(), Error> {
        Ok(())
    }
}

/// Keeps nothing.
impl Store for () {
    fn update(&mut self, _: Option<Entry>, _: &mut dyn Observer) -> Result<(), Error> {
        Ok(())
    }
}

pub struct Session {
    pub workload: Workload,
    pub ledger: Ledger,
    pub shards: Option<Shards>,
    /// The time for which its checkpoint has been worked on, if it has one.
    pub earlier: Option<Duration>,
}

impl Session {
    /// With nothing done.
    pub fn new(workload: Workload, shards: Option<Shards>) -> Self {
        Session { ledger: Ledger::new(&workload), workload, shards, earlier: None }
    }

    /// With the count's own workload.
    pub fn begin(count: &Count, observer: &mut dyn Observer) -> Result<Self, Error> {
        Ok(Session::new(count.workload(observer)?, count.shards.clone()))
    }

    /// The pieces that it has yet to count.
    pub fn missing(&self) -> Vec<usize> {
        self.ledger.missing(self.shards.as_ref())
    }

    /// Counts the missing pieces, and adds all up.
    pub fn run(
        &mut self,
        resources: &Resources,
        store: &mut dyn Store,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Error> {
        let resumed = self.ledger.done > 0;
        let (backend, threads, elapsed) = self.count_missing(resources, store, observer)?;
        let Session { workload, ledger, shards, .. } = self;
        let total = shards.is_none().then(|| ledger.total(workload)).transpose()?;
        let sections = ledger.sums(workload.sections());
        Ok(Outcome { job: workload.job, total, sections, backend, threads, elapsed, resumed })
    }

    /// Returns the back end, its threads, and the time of all runs so far.
    pub fn count_missing(
        &mut self,
        resources: &Resources,
        store: &mut dyn Store,
        observer: &mut dyn Observer,
    ) -> Result<(String, usize, Duration), Error> {
        let (began, pieces) = (Instant::now(), self.missing());
        let mut progress = self.progress_at_start(pieces.len());
        let Session { workload, ledger, earlier, .. } = self;
        if pieces.is_empty() && earlier.is_some() {
            observer.progress(Progress { done: 1.0, ..progress });
            return Ok(("checkpoint".into(), 0, progress.elapsed()));
        }
        if ledger.done > 0 {
            observer.notice(Notice::Resuming(progress));
        }
        let backend = Backend::new(workload, resources, observer)?;
        let Setup { threads, backend: name, .. } = backend.setup.clone();
        // Threads that share a core each see its whole time pass.
        let share_of_a_core = (Resources::usable_cores() as f64 / threads as f64).min(1.0);
        let origin = Arc::new(Origin::here(&name));

        observer.progress(progress);
        let counted = backend.run(&pieces, |event| {
            progress.running = began.elapsed();
            match event {
                Event::Finished(mut finished) => {
                    finished.busy = finished.busy.mul_f64(share_of_a_core);
                    let purpose = match ledger.disputed.remove(&finished.piece) {
                        true => Purpose::Recount,
                        false => Purpose::Count,
                    };
                    ledger.enter(finished)?;
                    progress.pieces_done += 1;
                    let stamp = Some(Stamp::now(&origin, purpose));
                    store.update(Some(Entry::new(finished, progress.elapsed(), stamp)), observer)
                }
                Event::Tick(done) => {
                    progress.done = done;
                    observer.progress(progress);
                    store.update(None, observer)
                }
            }
        });
        drop(backend);
        store.finish(observer).and(counted)?;
        progress.running = began.elapsed();
        observer.progress(Progress { done: 1.0, ..progress });
        Ok((name, threads, progress.elapsed()))
    }

    fn progress_at_start(&self, missing: usize) -> Progress {
        let Session { workload, ledger, shards, earlier } = self;
        let pieces = match shards {
            Some(shards) => (0..workload.len()).filter(|&piece| shards.holds(piece)).count(),
            None => workload.len(),
        };
        Progress {
            earlier: (ledger.share_done(workload, shards.as_ref()), earlier.unwrap_or_default()),
            pieces_done: pieces - missing,
            pieces,
            ..Progress::default()
        }
    }
}
