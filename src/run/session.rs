//! One run of a plan, from what is already done to its outcome.

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::cancel::Cancel;
use super::ledger::{Ledger, Record};
use super::outcome::Outcome;
use super::plan::Plan;
use super::progress::{Notice, Progress};
use super::runner::{self, Event};
use super::shard::Shard;
use crate::error::Error;
use crate::work::Resources;

/// Where finished pieces are kept beyond the run.
pub trait Store {
    /// `elapsed` includes the earlier runs.
    fn append(&mut self, record: Record, elapsed: Duration) -> Result<(), Error>;

    /// Called many times a second.
    fn sync_if_due(&mut self) -> Result<(), Error>;

    fn sync(&mut self) -> Result<(), Error>;
}

pub struct Session {
    pub plan: Plan,
    pub ledger: Ledger,
    pub shard: Option<Shard>,
    pub(super) store: Option<Box<dyn Store>>,
    /// The time of earlier runs on the same store.
    pub(super) earlier: Duration,
    /// To be told when it starts.
    pub notices: Vec<Notice>,
}

impl Session {
    /// With nothing done, and no store. `fallback` is why the plan is not the colour join's.
    pub fn new((plan, fallback): (Plan, Option<Error>), shard: Option<Shard>) -> Self {
        let (ledger, notices) =
            (Ledger::new(&plan), Vec::from_iter(fallback.map(Notice::FellBack)));
        Session { plan, ledger, shard, store: None, earlier: Duration::ZERO, notices }
    }

    /// Counts the missing pieces. `report` is called at the start, at the end, and often between.
    pub fn run(
        mut self,
        resources: &Resources,
        cancel: &Cancel,
        mut notify: impl FnMut(Notice),
        mut report: impl FnMut(Progress),
    ) -> Result<Outcome, Error> {
        self.notices.drain(..).for_each(&mut notify);
        let (began, pieces) = (Instant::now(), self.ledger.missing(self.shard));
        let earlier = (self.ledger.share_done(&self.plan, self.shard), self.earlier);
        if pieces.is_empty() && self.store.is_some() {
            report(Progress { earlier, done: 1.0, running: Duration::ZERO });
            return self.outcome("checkpoint".into(), 0, self.earlier);
        }
        if self.ledger.done > 0 {
            notify(Notice::Resuming { share: earlier.0, pieces_left: pieces.len() });
        }
        let backend = Backend::new(&self.plan, resources)?;
        let threads = backend.counter.threads();
        if threads < resources.threads() {
            notify(Notice::FewerThreads(threads));
        }

        let progress = |done| Progress { earlier, done, running: began.elapsed() };
        report(progress(0.0));
        cancel.check()?;
        let (ledger, mut store) = (&mut self.ledger, self.store.take());
        let counted = runner::run(&backend, &pieces, |event| match event {
            Event::Finished(record) => {
                ledger.enter(record)?;
                let elapsed = earlier.1 + began.elapsed();
                store.as_mut().map_or(Ok(()), |store| store.append(record, elapsed))
            }
            Event::Tick(done) => {
                report(progress(done));
                cancel.check()?;
                store.as_mut().map_or(Ok(()), |store| store.sync_if_due())
            }
        });
        store.map_or(Ok(()), |mut store| store.sync()).and(counted)?;
        let end = progress(1.0);
        report(end);
        self.outcome(backend.counter.backend(), threads, end.elapsed())
    }

    fn outcome(
        &self,
        backend: String,
        threads: usize,
        elapsed: Duration,
    ) -> Result<Outcome, Error> {
        let Session { plan, ledger, shard, .. } = self;
        let count = shard.is_none().then(|| ledger.total(plan)).transpose()?;
        Ok(Outcome {
            job: plan.job,
            count,
            parts: ledger.part_sums(plan),
            backend,
            threads,
            elapsed,
        })
    }
}
