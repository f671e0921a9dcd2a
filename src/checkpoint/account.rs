//! All that some checkpoints say of one job.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::belief::{Witnesses, agree};
use super::entry::{Entry, Stamp};
use super::header::Header;
use crate::error::Error;
use crate::run::{Count, Job, Ledger, Shards, Workload, shard_of};

/// A message names at most so many lines of one piece.
const MOST_LINES_NAMED: usize = 6;

/// One of an account's files.
pub(super) struct Source {
    pub path: PathBuf,
    /// The shards that the file is for, or `None` if it is for any piece.
    pub shards: Option<Shards>,
    /// The greatest number of shards that the file names.
    pub shard_count: Option<u32>,
    pub version: u32,
    pub is_log: bool,
    /// The number of the file's sound lines.
    pub lines: usize,
    /// The time for which the file was worked on.
    pub elapsed: Duration,
}

/// All that some checkpoints say of one job.
///
/// Other routes, methods, splits and editions have other pieces, and so other accounts.
pub struct Account {
    /// A run counts the workload while it adds to the account, so they share it.
    pub(crate) workload: Arc<Workload>,
    /// The subtotals that stand.
    pub(crate) ledger: Ledger,
    pub(super) files: Vec<Source>,
    /// Whether the job is unfinished, and another account makes it needless.
    pub is_abandoned: bool,
    /// The first folder that was named and has one of the account's files.
    pub(super) folder: Option<PathBuf>,
    /// Every line. Once the account is settled, they are in order of piece, and without copies.
    pub(super) entries: Vec<Entry>,
    pub(super) witnesses: Witnesses,
    /// The pieces whose believed lines differ, so that no subtotal stands.
    pub(super) disputed: BTreeSet<usize>,
}

impl Account {
    /// The account of a count that has no file yet.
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

    /// The subtotal of a piece, if the piece exists and is done.
    pub fn subtotal(&self, piece: usize) -> Option<u128> {
        (piece < self.workload.len()).then(|| self.ledger.subtotal(piece))?
    }

    /// Whether a piece has lines that differ, and no subtotal that stands.
    pub fn is_disputed(&self, piece: usize) -> bool {
        self.disputed.contains(&piece)
    }

    /// The time that cores and GPUs spent on the pieces that are done, each taken once.
    pub fn busy(&self) -> Duration {
        self.first_standing_entries().map(Entry::core_time).sum()
    }

    /// The account's checkpoints, logs and side files.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    /// What counted the pieces and when, where the files know.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let standing = self.entries.iter().filter(|entry| self.stands(entry));
        standing.filter(|entry| entry.time().is_some()).filter_map(|entry| entry.stamp.as_ref())
    }

    /// Fails with [`Error::TooLittleMemory`] unless the job can be counted within so many bytes.
    pub fn check_memory(&self, bytes: u64) -> Result<(), Error> {
        self.workload.pieces.check_memory(bytes.try_into().unwrap_or(usize::MAX))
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
        self.files.iter().filter_map(|file| file.shard_count).max()
    }

    /// The longest time for which one file was worked on.
    pub fn elapsed(&self) -> Duration {
        let longest = self.entries.iter().map(|entry| entry.elapsed_millis).max();
        Duration::from_millis(longest.unwrap_or(0))
    }

    /// The numbers of the shards, out of `shards`, that lack a piece.
    pub fn missing_shards(&self, shards: u32) -> Vec<u32> {
        shards_holding(&self.ledger.missing(None), shards.max(1))
    }

    /// How many pieces have been counted more than once, with the subtotal that stands.
    pub fn counted_again(&self) -> usize {
        let standing = |lines: &[Entry]| lines.iter().filter(|line| self.stands(line)).count();
        self.by_piece().filter(|lines| standing(lines) > 1).count()
    }

    /// Fails if a piece is in dispute, or has an impossible subtotal.
    pub fn check(&self) -> Result<(), Error> {
        self.check_possible()?;
        match self.disputed.first() {
            Some(&piece) => Err(Error::Miscount(format!(
                "{}; `nqueens resume` counts every such piece again ({} in all)",
                self.describe_dispute(piece),
                self.disputed.len()
            ))),
            None => Ok(()),
        }
    }

    /// A sentence for each line that has been overruled, and for each witness that is no longer
    /// believed.
    pub fn verdicts(&self) -> Vec<String> {
        let mut verdicts = Vec::new();
        for lines in self.by_piece().filter(|lines| !agree(lines)) {
            let Some(right) = lines.iter().find(|line| self.stands(line)) else { continue };
            for wrong in lines.iter().filter(|line| line.subtotal != right.subtotal) {
                verdicts.push(format!(
                    "piece {} was counted again: {} is right, and {} is wrong",
                    right.piece,
                    self.describe(right),
                    self.describe(wrong)
                ));
            }
        }
        for witness in self.witnesses.outvoted() {
            let file = witness.machine.file.map(|file| &self.files[file as usize].path);
            verdicts.push(format!(
                "back end {} on machine {}{} was outvoted, so none of its lines count",
                witness.backend.escape_debug(),
                witness.machine.name.escape_debug(),
                file.map(|path| format!(" of {path:?}")).unwrap_or_default()
            ));
        }
        verdicts
    }
}

/// What the other modules of `checkpoint` ask of a settled account.
impl Account {
    pub(super) fn new(workload: Workload) -> Self {
        Account {
            ledger: Ledger::new(&workload),
            workload: Arc::new(workload),
            files: Vec::new(),
            is_abandoned: false,
            folder: None,
            entries: Vec::new(),
            witnesses: Witnesses::default(),
            disputed: BTreeSet::new(),
        }
    }

    /// The header of a new file for some shards of the job, or for all.
    pub(super) fn header(&self, shards: Option<Shards>) -> Header {
        Header::new(&self.workload, shards)
    }

    pub(super) fn by_piece(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|a, b| a.piece == b.piece)
    }

    pub(super) fn lines_of(&self, piece: usize) -> &[Entry] {
        let start = self.entries.partition_point(|entry| entry.piece() < piece);
        let end = self.entries.partition_point(|entry| entry.piece() <= piece);
        &self.entries[start..end]
    }

    pub(super) fn has_copy_of(&self, entry: &Entry) -> bool {
        self.lines_of(entry.piece()).iter().any(|known| known.is_copy_of(entry))
    }

    /// Whether a line is believed, and has the subtotal that stands.
    pub(super) fn stands(&self, entry: &Entry) -> bool {
        self.ledger.subtotal(entry.piece()) == Some(entry.subtotal)
            && self.witnesses.believes_line(entry)
    }

    /// One line for each piece that is done. It is no audit, if the piece has another.
    pub(super) fn first_standing_entries(&self) -> impl Iterator<Item = &Entry> {
        self.by_piece().filter_map(|lines| lines.iter().find(|line| self.stands(line)))
    }

    /// Whether any piece has lines that differ, so that it matters who counted what.
    pub(super) fn is_contested(&self) -> bool {
        !self.by_piece().all(agree)
    }

    /// The files whose own shards lack a piece, of these shards or of all.
    pub(super) fn unfinished_files(&self, among: Option<&Shards>) -> Vec<&Source> {
        let missing = self.ledger.missing(among);
        let mut lacking = BTreeMap::new();
        let is_unfinished = |file: &&Source| match &file.shards {
            Some(shards) => shards.has_any_of(
                lacking.entry(shards.of).or_insert_with(|| shards_holding(&missing, shards.of)),
            ),
            None => !missing.is_empty(),
        };
        self.files.iter().filter(is_unfinished).collect()
    }

    pub(super) fn check_possible(&self) -> Result<(), Error> {
        // A count up to symmetry has weights of at most 8.
        let most = 8 * self.job().problem.most_solutions();
        match self.first_standing_entries().find(|entry| entry.subtotal > most) {
            Some(entry) => Err(Error::Miscount(format!(
                "piece {} has an impossible subtotal, {}",
                entry.piece,
                self.describe(entry)
            ))),
            None => Ok(()),
        }
    }

    /// A line as `92 in "a.txt" (machine node7, back end avx2)`.
    pub(super) fn describe(&self, entry: &Entry) -> String {
        let mut text = entry.subtotal.to_string();
        if let Some(file) = entry.file {
            text += &format!(" in {:?}", self.files[file as usize].path);
        }
        if entry.stamp.is_some() {
            let machine = entry.machine().escape_debug();
            text += &format!(" (machine {machine}, back end {})", entry.backend().escape_debug());
        }
        text
    }

    pub(super) fn describe_dispute(&self, piece: usize) -> String {
        let mut lines = Vec::from_iter(self.lines_of(piece));
        if lines.len() > MOST_LINES_NAMED {
            lines.sort_by_key(|line| line.subtotal);
            lines.dedup_by_key(|line| line.subtotal);
            lines.truncate(MOST_LINES_NAMED);
        }
        let lines = Vec::from_iter(lines.into_iter().map(|line| self.describe(line)));
        format!("piece {piece} has two different subtotals, {}", lines.join(" and "))
    }
}

/// The numbers of the shards that hold some pieces, in ascending order.
fn shards_holding(pieces: &[usize], shards: u32) -> Vec<u32> {
    Vec::from_iter(BTreeSet::from_iter(pieces.iter().map(|&piece| shard_of(piece, shards))))
}
