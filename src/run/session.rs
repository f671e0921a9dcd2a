//! One run of a plan, from what is already done to its outcome.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backend::Backend;
use super::cancel::Cancel;
use super::entry::{Entry, Origin, Stamp};
use super::ledger::Ledger;
use super::order;
use super::outcome::Outcome;
use super::plan::Plan;
use super::progress::{Notice, Progress};
use super::runner::{self, Event};
use super::shard::Shards;
use crate::error::Error;
use crate::work::Resources;

/// Where finished pieces are kept beyond the run. Each call gets all that it should hold.
pub trait Store {
    /// Keeps those that are new. It is called after each piece, and many times a second.
    fn update(&mut self, entries: &[Entry]) -> Result<Option<Notice>, Error>;

    /// Makes sure that every one is on the disk.
    fn finish(&mut self, entries: &[Entry]) -> Result<Option<Notice>, Error>;
}

pub struct Session {
    pub plan: Plan,
    pub ledger: Ledger,
    pub shards: Option<Shards>,
    /// What its checkpoint held, and then what it has counted.
    pub entries: Vec<Entry>,
    /// Whether a checkpoint holds all of the entries.
    pub is_stored: bool,
    /// A checkpoint that lacks nothing needs none.
    pub(super) store: Option<Box<dyn Store>>,
    /// To be told when it starts.
    pub notices: Vec<Notice>,
    /// The last that was reported.
    pub progress: Progress,
}

impl Session {
    /// With nothing done, and no store. `fallback` is why the plan is not the colour join's.
    pub fn new((plan, fallback): (Plan, Option<Error>), shards: Option<Shards>) -> Self {
        Session {
            ledger: Ledger::new(&plan),
            plan,
            shards,
            entries: Vec::new(),
            is_stored: false,
            store: None,
            notices: Vec::from_iter(fallback.map(Notice::FellBack)),
            progress: Progress::default(),
        }
    }

    /// The pieces that it has yet to count.
    pub fn missing(&self) -> Vec<usize> {
        self.ledger.missing(self.shards.as_ref())
    }

    /// Counts the missing pieces. `report` is called at the start, at the end, and often between.
    pub fn run(
        &mut self,
        resources: &Resources,
        cancel: &Cancel,
        mut notify: impl FnMut(Notice),
        mut report: impl FnMut(Progress),
    ) -> Result<Outcome, Error> {
        self.notices.drain(..).for_each(&mut notify);
        let (began, pieces) = (Instant::now(), self.missing());
        self.progress = self.progress_at_start(pieces.len());
        if pieces.is_empty() && self.is_stored {
            report(Progress { done: 1.0, ..self.progress });
            return self.outcome("checkpoint".into(), 0);
        }
        let Session { plan, ledger, entries, store, progress, .. } = self;
        if ledger.done > 0 {
            notify(Notice::Resuming { share: progress.share(), pieces_left: pieces.len() });
        }
        let backend = Backend::new(plan, resources)?;
        let (threads, name) = (backend.counter.threads(), backend.counter.backend());
        if threads < resources.threads() {
            notify(Notice::FewerThreads(threads));
        }
        // Threads that share a core each see its whole time pass.
        let share_of_a_core = (Resources::default().threads() as f64 / threads as f64).min(1.0);
        let origin = Arc::new(Origin::here(&name));

        report(*progress);
        cancel.check()?;
        let pieces = order::mixed(pieces, threads, |piece| plan.cost(piece));
        let counted = runner::run(&backend, &pieces, |event| {
            progress.running = began.elapsed();
            match event {
                Event::Finished(mut record) => {
                    record.busy = record.busy.mul_f64(share_of_a_core);
                    ledger.enter(record)?;
                    progress.pieces_done += 1;
                    let stamp = Some(Stamp::now(&origin));
                    entries.push(Entry { record, elapsed: progress.elapsed(), stamp });
                }
                Event::Tick(done) => {
                    progress.done = done;
                    report(*progress);
                    cancel.check()?;
                }
            }
            let Some(store) = store else { return Ok(()) };
            store.update(entries).map(|notice| notice.into_iter().for_each(&mut notify))
        });
        drop(backend);
        if let Some(mut store) = store.take() {
            let finished = store.finish(entries);
            self.is_stored = finished.is_ok();
            finished?.into_iter().for_each(&mut notify);
        }
        counted?;
        (progress.done, progress.running) = (1.0, began.elapsed());
        report(*progress);
        self.outcome(name, threads)
    }

    fn progress_at_start(&self, missing: usize) -> Progress {
        let Session { plan, ledger, shards, entries, .. } = self;
        let pieces = match shards {
            Some(shards) => (0..plan.len()).filter(|&piece| shards.holds(piece)).count(),
            None => plan.len(),
        };
        let elapsed = entries.iter().map(|entry| entry.elapsed).max().unwrap_or(Duration::ZERO);
        Progress {
            earlier: (ledger.share_done(plan, shards.as_ref()), elapsed),
            pieces_done: pieces - missing,
            pieces,
            ..Progress::default()
        }
    }

    fn outcome(&self, backend: String, threads: usize) -> Result<Outcome, Error> {
        let Session { plan, ledger, shards, progress, .. } = self;
        Ok(Outcome {
            job: plan.job,
            count: shards.is_none().then(|| ledger.total(plan)).transpose()?,
            parts: ledger.part_sums(plan),
            backend,
            threads,
            elapsed: progress.elapsed(),
        })
    }
}
