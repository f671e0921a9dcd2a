//! One run of a plan, with its progress, its checkpoint and its stop.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cli::progress::{Progress, When};
use crate::cli::signals::{self, Interrupted};
use crate::cli::words;
use crate::run::journal::{Entry, Journal, JournalError};
use crate::run::{self, Backend, Event, Ledger, Plan, Resources, Shard};

pub struct Session<'a> {
    pub resources: &'a Resources,
    pub checkpoint: Option<&'a Path>,
    pub shard: Option<Shard>,
    pub progress: When,
}

/// A run that finished all of its pieces.
pub struct Outcome {
    pub ledger: Ledger,
    pub backend: String,
    pub threads: usize,
    /// With earlier runs on the same checkpoint.
    pub elapsed: Duration,
}

impl Session<'_> {
    pub fn run(&self, plan: &Plan, label: &str) -> Result<Outcome> {
        let (mut ledger, mut progress) =
            (Ledger::new(plan), Progress::new(self.progress, label.into()));
        let mut journal =
            self.checkpoint.map(|path| self.open(path, plan, &mut ledger)).transpose()?;
        let pieces = ledger.missing(self.shard);
        if let Some(journal) = &journal {
            progress.resume_from(ledger.share_done(plan, self.shard), journal.found.elapsed);
            if pieces.is_empty() {
                progress.finish();
                return Ok(Outcome {
                    ledger,
                    backend: "checkpoint".into(),
                    threads: 0,
                    elapsed: journal.found.elapsed,
                });
            }
            if ledger.done > 0 {
                say!(
                    "{label}: resuming from {}, with {} to go",
                    words::percent(progress.share()),
                    words::counted(pieces.len(), "piece")
                );
            }
        }

        let backend = Backend::new(plan, self.resources)?;
        if backend.threads < self.resources.threads() {
            say!(
                "nqueens: using {}, since the memory (see --memory) or the cores allow no more",
                words::counted(backend.threads, "thread")
            );
        }
        let unwritable = || {
            format!("cannot write the checkpoint {:?}", self.checkpoint.unwrap_or(Path::new("")))
        };
        let mut observe = |event| -> Result<()> {
            match event {
                Event::Finished(record) => {
                    ledger.enter(record)?;
                    journal.as_mut().map_or(Ok(()), |journal| {
                        journal.append(Entry { record, elapsed: progress.elapsed() })
                    })
                }
                Event::Tick(done) => {
                    progress.update(done);
                    signals::check()?;
                    journal.as_mut().map_or(Ok(()), Journal::sync_if_due)
                }
            }
            .with_context(unwritable)
        };
        let counted = signals::check()
            .map_err(Into::into)
            .and_then(|()| run::run(&backend, &pieces, &mut observe));
        let synced = journal.as_mut().map_or(Ok(()), Journal::sync).with_context(unwritable);
        if let Err(error) = synced.and(counted) {
            return Err(if error.is::<Interrupted>() {
                error.context(self.how_far(label, &progress))
            } else {
                error
            });
        }
        let elapsed = progress.elapsed();
        progress.finish();
        Ok(Outcome { ledger, backend: backend.name, threads: backend.threads, elapsed })
    }

    fn open(&self, path: &Path, plan: &Plan, ledger: &mut Ledger) -> Result<Journal> {
        let journal =
            Journal::open(path, plan, self.shard, ledger).map_err(JournalError::at(path))?;
        if let Some(error) = &journal.unlocked {
            say!(
                "nqueens: cannot lock {path:?} ({error}), so take care that no other process uses it"
            );
        }
        if journal.found.damaged_lines > 0 {
            let lines = words::counted(journal.found.damaged_lines, "damaged line");
            say!("nqueens: {path:?} has {lines}; any piece that is lost is counted again");
        }
        Ok(journal)
    }

    fn how_far(&self, label: &str, progress: &Progress) -> String {
        let (share, time) =
            (words::percent(progress.share()), words::duration(progress.elapsed().as_secs_f64()));
        let next = if self.checkpoint.is_some() {
            "run the same command to resume"
        } else {
            "with --checkpoint, a run can resume"
        };
        format!("{label} stopped at {share} after {time} ({next})")
    }
}
