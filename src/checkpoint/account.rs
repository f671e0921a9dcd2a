//! All that some checkpoints say of one job.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::standing::{are_copies, host, standing};
use crate::error::Error;
use crate::run::{Count, Entry, Job, Ledger, Purpose, Shards, Stamp, Workload, shard_of};
use crate::work::Finished;

/// One of an account's files.
pub(super) struct Source {
    pub path: PathBuf,
    pub shards: Option<Shards>,
    /// The time for which it was worked on.
    pub elapsed: Duration,
    /// The expected cost of its pieces.
    cost: f64,
}

/// All that some checkpoints say of one job.
///
/// Other routes, methods, splits and editions have other pieces, and so other accounts.
pub struct Account {
    pub(super) workload: Workload,
    /// A piece whose subtotal is disputed is not done.
    pub(super) ledger: Ledger,
    pub(super) files: Vec<Source>,
    /// Whether it is unfinished, and another account makes it needless.
    pub is_abandoned: bool,
    /// The first folder that was named and has one of its files.
    pub(super) folder: Option<PathBuf>,
    /// Once it is settled: in order of piece, and without copies.
    pub(super) entries: Vec<Entry>,
}

impl Account {
    /// That of a count which has no file yet.
    pub fn empty(count: &Count) -> Result<Self, Error> {
        Workload::try_new(count.job()?).map(Account::new)
    }

    /// What is counted, and how.
    pub fn job(&self) -> &Job {
        &self.workload.job
    }

    /// The pieces that are done, and all the pieces.
    pub fn pieces(&self) -> (usize, usize) {
        (self.ledger.done, self.workload.len())
    }

    /// That of a piece which exists and is done.
    pub fn subtotal(&self, piece: usize) -> Option<u128> {
        (piece < self.workload.len()).then(|| self.ledger.subtotal(piece))?
    }

    /// The time that threads spent on the pieces that are done.
    pub fn busy(&self) -> Duration {
        self.ledger.busy
    }

    /// Its checkpoints.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    /// What counted the pieces and when, where the files know.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.standing_entries().filter_map(|entry| entry.stamp.as_ref())
    }

    /// Fails with [`Error::TooLittleMemory`] unless the job can be counted within so many bytes.
    pub fn check_memory(&self, bytes: u64) -> Result<(), Error> {
        self.workload.pieces.check_memory(bytes.try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn new(workload: Workload) -> Self {
        let (ledger, files, entries) = (Ledger::new(&workload), Vec::new(), Vec::new());
        Account { workload, ledger, files, is_abandoned: false, folder: None, entries }
    }

    /// The ledger knows of it after [`Account::settle`].
    pub(super) fn add(&mut self, path: PathBuf, shards: Option<Shards>, entries: Vec<Entry>) {
        let elapsed = entries.iter().map(|entry| entry.elapsed).max().unwrap_or_default();
        let cost = entries.iter().map(|entry| self.workload.cost(entry.piece)).sum();
        let file = self.files.len();
        self.entries.extend(entries.into_iter().map(|entry| Entry { file, ..entry }));
        self.files.push(Source { path, shards, elapsed, cost });
    }

    /// Decides each piece's subtotal.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        let mut all = std::mem::take(&mut self.entries);
        // Checks follow what they check. Of two copies, the one that knows more of its origin is kept.
        all.sort_by_key(|one| {
            let is_check = one.purpose() != Purpose::Count;
            (one.piece, is_check, host(one).is_none(), one.stamp.is_none())
        });
        for entry in all {
            let kept = self.entries.iter().rev();
            let mut kept = kept.take_while(|kept| kept.piece == entry.piece);
            if !kept.any(|kept| are_copies(&entry, kept)) {
                self.entries.push(entry);
            }
        }
        let mut ledger = Ledger::new(&self.workload);
        for entries in self.by_piece() {
            match standing(entries) {
                Some(&Entry { piece, subtotal, busy, .. }) => {
                    ledger.enter(Finished { piece, subtotal, busy })?
                }
                None => drop(ledger.disputed.insert(entries[0].piece)),
            }
        }
        self.ledger = ledger;
        Ok(())
    }

    pub(super) fn by_piece(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|a, b| a.piece == b.piece)
    }

    pub(super) fn stands(&self, entry: &Entry) -> bool {
        self.ledger.subtotal(entry.piece) == Some(entry.subtotal)
    }

    /// The lines whose subtotals stand, in order of piece. One that was counted twice has two.
    pub(super) fn standing_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| self.stands(entry))
    }

    /// How many pieces have been counted more than once, with the subtotal that stands.
    pub fn counted_again(&self) -> usize {
        let agreeing = |all: &[Entry]| all.iter().filter(|one| self.stands(one)).count();
        self.by_piece().filter(|entries| agreeing(entries) > 1).count()
    }

    /// As `92 in "a.txt" (machine node7, back end avx2)`.
    pub(super) fn describe(&self, entry: &Entry) -> String {
        let origin = entry.stamp.as_ref().map(|stamp| {
            let [machine, backend] = [&stamp.origin.machine, &stamp.origin.backend];
            format!(" (machine {}, back end {})", machine.escape_debug(), backend.escape_debug())
        });
        let path = &self.files[entry.file].path;
        format!("{} in {path:?}{}", entry.subtotal, origin.unwrap_or_default())
    }

    /// Fails if a piece has two subtotals that no recount has decided, or an impossible one.
    pub fn check(&self) -> Result<(), Error> {
        // A count up to symmetry has weights of at most 8.
        let most = 8 * self.workload.job.problem.most_solutions();
        for entries in self.by_piece() {
            let piece = entries[0].piece;
            let fault = match standing(entries) {
                Some(entry) if entry.subtotal <= most => continue,
                Some(entry) => format!("an impossible subtotal, {}", self.describe(entry)),
                None => format!(
                    "two different subtotals, {}; resume the count on a machine that you trust, which counts every such piece again ({} in all)",
                    Vec::from_iter(entries.iter().map(|one| self.describe(one))).join(" and "),
                    self.ledger.disputed.len()
                ),
            };
            return Err(Error::Miscount(format!("piece {piece} has {fault}")));
        }
        Ok(())
    }

    /// A sentence for each line that a recount has overruled.
    pub fn verdicts(&self) -> Vec<String> {
        let mut verdicts = Vec::new();
        for entries in self.by_piece() {
            let Some(right) = standing(entries) else { continue };
            verdicts.extend(entries.iter().filter(|one| !self.stands(one)).map(|wrong| {
                let [right, wrong] = [right, wrong].map(|entry| self.describe(entry));
                let piece = entries[0].piece;
                format!("piece {piece} was counted again: {right} is right, and {wrong} is wrong")
            }));
        }
        verdicts
    }

    /// Whether every piece is done.
    pub fn is_complete(&self) -> bool {
        self.ledger.done == self.workload.len()
    }

    /// The share of the work that is done.
    pub fn share_done(&self) -> f64 {
        self.ledger.share_done(&self.workload, None)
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
        shards_holding(&self.ledger.missing(None), shards.max(1))
    }

    /// The files whose own shards lack a piece, of these shards or of all.
    pub(super) fn unfinished_files(&self, among: Option<&Shards>) -> Vec<&Source> {
        let (missing, mut lacking) = (self.ledger.missing(among), BTreeMap::new());
        let is_unfinished = |file: &&Source| match &file.shards {
            Some(own) => own.has_any_of(
                lacking.entry(own.of).or_insert_with(|| shards_holding(&missing, own.of)),
            ),
            None => !missing.is_empty(),
        };
        self.files.iter().filter(is_unfinished).collect()
    }

    /// The runs that are taken to be going on: one for each unfinished file, and at least one.
    pub fn runs(&self) -> usize {
        self.unfinished_files(None).len().max(1)
    }

    /// The seconds until the whole job is done, if its [`Account::runs`] go on at the mean pace so
    /// far. `None` until there is a pace.
    pub fn seconds_left(&self) -> Option<f64> {
        if self.is_complete() {
            return Some(0.0);
        }
        let left: f64 =
            self.ledger.missing(None).iter().map(|&piece| self.workload.cost(piece)).sum();
        let done: f64 = self.files.iter().map(|file| file.cost).sum();
        let seconds: f64 = self.files.iter().map(|file| file.elapsed.as_secs_f64()).sum();
        Some(seconds * left / done / self.runs() as f64).filter(|seconds| seconds.is_finite())
    }
}

/// In ascending order.
fn shards_holding(pieces: &[usize], shards: u32) -> Vec<u32> {
    Vec::from_iter(BTreeSet::from_iter(pieces.iter().map(|&piece| shard_of(piece, shards))))
}
