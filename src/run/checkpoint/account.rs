//! All that some checkpoints say of one job.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::defect::Defect;
use crate::run::entry::Entry;
use crate::run::shard::shard_of;
use crate::run::{Ledger, Plan, Shards};

/// One of an account's files.
pub struct Source {
    pub path: PathBuf,
    /// Whether it was found in a folder, and not named.
    pub in_folder: bool,
    pub shards: Option<Shards>,
    /// The time for which it was worked on.
    pub elapsed: Duration,
    /// The expected cost of its pieces.
    cost: f64,
}

/// Other routes, methods and splits have other pieces, and so other accounts.
pub struct Account {
    pub plan: Plan,
    pub ledger: Ledger,
    /// One for each piece that is done.
    pub entries: Vec<Entry>,
    pub files: Vec<Source>,
}

impl Account {
    /// With no file yet.
    pub fn new(plan: Plan) -> Self {
        Account { ledger: Ledger::new(&plan), plan, entries: Vec::new(), files: Vec::new() }
    }

    pub(super) fn add(
        &mut self,
        (path, in_folder): (PathBuf, bool),
        shards: Option<Shards>,
        entries: Vec<Entry>,
    ) -> Result<(), Defect> {
        let mut file = Source { path, in_folder, shards, elapsed: Duration::ZERO, cost: 0.0 };
        for entry in entries {
            let is_new = self.ledger.subtotal(entry.record.piece).is_none();
            self.ledger.enter(entry.record).map_err(Defect::Miscount)?;
            file.elapsed = file.elapsed.max(entry.elapsed);
            file.cost += self.plan.cost(entry.record.piece);
            self.entries.extend(is_new.then_some(entry));
        }
        self.files.push(file);
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.ledger.done == self.plan.len()
    }

    /// The greatest number of shards that a file names.
    pub fn shards(&self) -> Option<u32> {
        self.files.iter().filter_map(|file| Some(file.shards.as_ref()?.of)).max()
    }

    /// The longest time for which one file was worked on.
    pub fn elapsed(&self) -> Duration {
        self.files.iter().map(|file| file.elapsed).max().unwrap_or_default()
    }

    /// The numbers of the shards, out of `shards`, that lack a piece.
    pub fn missing_shards(&self, shards: u32) -> Vec<u32> {
        let missing = self.ledger.missing(None).into_iter();
        Vec::from_iter(BTreeSet::from_iter(missing.map(|piece| shard_of(piece, shards))))
    }

    /// The files whose own shards lack a piece.
    pub fn unfinished_files(&self) -> impl Iterator<Item = &Source> {
        let missing = self.ledger.missing(None);
        self.files.iter().filter(move |file| {
            missing.iter().any(|&piece| file.shards.as_ref().is_none_or(|own| own.holds(piece)))
        })
    }

    /// The seconds until the whole job is done, if as many runs go on as there are unfinished
    /// files, and at least one, each at the mean pace so far. `None` until there is a pace.
    pub fn seconds_left(&self) -> Option<f64> {
        if self.is_complete() {
            return Some(0.0);
        }
        let left: f64 = self.ledger.missing(None).iter().map(|&piece| self.plan.cost(piece)).sum();
        let done: f64 = self.files.iter().map(|file| file.cost).sum();
        let seconds: f64 = self.files.iter().map(|file| file.elapsed.as_secs_f64()).sum();
        let runs = self.unfinished_files().count().max(1);
        Some(seconds * left / done / runs as f64).filter(|seconds| seconds.is_finite())
    }
}
