//! The one path that joins a run to its files.
//!
//! 1. **Read** some paths into an account for each job. Each caller has paths of its own.
//! 2. **Choose** the job: the furthest on of those that the options allow, or else the default.
//! 3. **Count** what its account lacks, and append that to one [`Destination`].
//! 4. **Answer** from the account, once it is complete and nothing in it is disputed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::account::Account;
use super::collection::Collection;
use super::defect::Defect;
use super::destination::{Destination, FileDestination, StreamDestination};
use super::entry::{Entry, Origin, Purpose, Stamp};
use super::reader::Reader;
use super::{disk, side};
use crate::error::Error;
use crate::run::{
    Backend, Count, Effort, Job, Notice, Observer, Outcome, Progress, Shards, Workload,
};
use crate::work::Resources;

/// If so many files of a count have the same pieces, a new shard reads no more. Otherwise thousands
/// of shards would each open thousands of files.
const ENOUGH_NEIGHBOURS: usize = 32;

/// Counts what a checkpoint lacks, and records it there. The file is created if there is none.
pub fn run_with_file(
    count: &Count,
    path: &Path,
    observer: &mut dyn Observer,
) -> Result<Outcome, Error> {
    count.check()?;
    let mut account =
        choose(count, read_file(count, path, count.shards.as_ref(), observer)?, observer)?;
    let mut destination = if account.files.first().is_some_and(|file| file.is_log) {
        FileDestination::new(side::beside(path, &account.header(None)), None)
    } else {
        FileDestination::new(path.into(), count.shards.clone())
    };
    count_and_answer(count, &mut account, &mut destination, observer)
}

/// Counts from the start, and writes the checkpoint to a stream.
pub fn run_with_stream(
    count: &Count,
    stream: &mut dyn Write,
    observer: &mut dyn Observer,
) -> Result<Outcome, Error> {
    let mut account = choose(count, None, observer)?;
    let mut destination = StreamDestination::new(stream, count.shards.clone());
    count_and_answer(count, &mut account, &mut destination, observer)
}

/// The account that a count would go on with. The file may be for other shards of the job, and is
/// neither created, locked nor written.
pub fn account_of_file(
    count: &Count,
    path: &Path,
    observer: &mut dyn Observer,
) -> Result<Account, Error> {
    count.check()?;
    let shards = Reader::open(path).ok().and_then(|reader| reader.header.shards);
    choose(count, read_file(count, path, shards.as_ref(), observer)?, observer)
}

/// Reads a count's own checkpoint, which must be for these shards. If there is none yet, a shard
/// gets an empty account of the job that the count has in the same folder.
fn read_file(
    count: &Count,
    path: &Path,
    shards: Option<&Shards>,
    observer: &mut dyn Observer,
) -> Result<Option<Account>, Error> {
    let header = match Reader::open(path) {
        Ok(reader) => reader.header,
        Err(defect) if path.exists() && !matches!(defect, Defect::CutHeader(_)) => {
            return Err(defect.at(path));
        }
        Err(_) => {
            let job = neighbours_job(count, disk::folder_of(path));
            return Ok(job.map(|job| Account::new(Workload::new(job))));
        }
    };
    header.check_is(&count.job_after(&header.job), shards).map_err(|defect| defect.at(path))?;
    let mut collection = Collection::of(&[path.into()])?;
    if let Some(failure) = collection.unreadable.pop() {
        return Err(failure);
    }
    for (path, lines) in collection.damaged {
        observer.notice(Notice::DamagedLines(path, lines));
    }
    Ok(collection.accounts.pop())
}

/// For a new shard, the furthest of the jobs in a folder that the count could go on with.
fn neighbours_job(count: &Count, folder: &Path) -> Option<Job> {
    let is_decided = count.method.is_some() && count.edition.is_some();
    if count.shards.is_none() || is_decided {
        return None;
    }
    let neighbour = |path: PathBuf| {
        let job = Reader::open(&path).ok()?.header.job;
        count.can_continue(&job).then_some((job, path))
    };
    let mut neighbours = folder.read_dir().ok()?.filter_map(|found| neighbour(found.ok()?.path()));
    let some = Vec::from_iter(neighbours.by_ref().take(ENOUGH_NEIGHBOURS));
    let first = some.first()?.0;
    if some.iter().all(|(job, _)| *job == first) {
        return Some(first);
    }
    let paths = Vec::from_iter(some.into_iter().chain(neighbours).map(|(_, path)| path));
    Some(*Collection::of(&paths).ok()?.accounts.first()?.job())
}

/// The furthest of the accounts that a count can go on with, or else an empty one of its own job.
pub(super) fn choose(
    count: &Count,
    found: impl IntoIterator<Item = Account>,
    observer: &mut dyn Observer,
) -> Result<Account, Error> {
    let allowed = found.into_iter().filter(|account| count.can_continue(account.job()));
    match allowed.max_by(|a, b| a.share_done().total_cmp(&b.share_done())) {
        Some(account) => Ok(account),
        None => count.workload(observer).map(Account::new),
    }
}

pub(super) fn count_and_answer(
    count: &Count,
    account: &mut Account,
    destination: &mut dyn Destination,
    observer: &mut dyn Observer,
) -> Result<Outcome, Error> {
    let shards = count.shards.as_ref();
    let effort = count_missing(account, shards, &count.resources, destination, observer)?;
    // A whole count has no dispute left, and a shard need not mind those of others.
    account.check_possible()?;
    Outcome::new(&account.workload, &account.ledger, shards.is_some(), effort)
}

/// Counts until the account lacks no piece of these shards, or of any. Each dispute, and each
/// witness that loses belief, can take another pass.
pub(super) fn count_missing(
    account: &mut Account,
    shards: Option<&Shards>,
    resources: &Resources,
    destination: &mut dyn Destination,
    observer: &mut dyn Observer,
) -> Result<Effort, Error> {
    account.check_possible()?;
    let start = |account: &Account, earlier_time| {
        Progress::at_start(&account.workload, &account.ledger, shards, earlier_time)
    };
    // A finished file answers without being written, so it may be read-only.
    if !account.files.is_empty() && account.ledger.missing(shards).is_empty() {
        let elapsed = account.elapsed();
        observer.progress(Progress { done: 1.0, ..start(account, elapsed) });
        return Ok(Effort { backend: "checkpoint".into(), threads: 0, elapsed, is_resumed: true });
    }
    let file = destination.open(account, observer)?;
    let is_resumed = account.ledger.done > 0;
    let mut elapsed = file.map_or(account.elapsed(), |file| account.files[file as usize].elapsed);
    let mut pieces = account.ledger.missing(shards);
    if is_resumed {
        observer.notice(Notice::Resuming(start(account, elapsed).share(), pieces.len()));
    }
    loop {
        let mut resources = resources.clone();
        if account.is_contested() && !pieces.is_empty() {
            let (candidate, assigned) = account.assign(&pieces, &resources)?;
            observer.notice(Notice::Recounting(assigned.len(), candidate.witness.backend));
            resources = candidate.resources;
            pieces = assigned;
        }
        let pass = Pass { pieces, file, is_audit: false, start: start(account, elapsed) };
        let effort = pass.run(account, &resources, destination, observer)?;
        elapsed = effort.elapsed;
        pieces = account.ledger.missing(shards);
        if pieces.is_empty() {
            return Ok(Effort { is_resumed, ..effort });
        }
    }
}

/// Some pieces that one back end counts for an account.
pub(super) struct Pass {
    pub pieces: Vec<usize>,
    /// What [`Destination::open`] returned.
    pub file: Option<u32>,
    pub is_audit: bool,
    pub start: Progress,
}

impl Pass {
    /// Adds a line for each piece to the account and to the destination, and settles the account.
    pub fn run(
        self,
        account: &mut Account,
        resources: &Resources,
        destination: &mut dyn Destination,
        observer: &mut dyn Observer,
    ) -> Result<Effort, Error> {
        let Pass { pieces, file, is_audit, start } = self;
        let workload = Arc::clone(&account.workload);
        let backend = Backend::new(&workload, resources, observer)?;
        let origin = Arc::new(Origin::here(&backend.setup.backend));
        // A file of format 1 stays in that format, until it matters who counted a piece.
        let is_format_1 = file.is_some_and(|file| account.files[file as usize].version == 1);
        let omits_stamps = is_format_1 && !is_audit && !account.is_contested();
        account.entries.reserve_exact(pieces.len());

        let counted = backend.pass(&pieces, start, observer, |finished, elapsed, observer| {
            let Some(finished) = finished else {
                return destination.update(None, account, observer);
            };
            let purpose = if account.is_disputed(finished.piece) {
                Purpose::Recount
            } else if is_audit {
                Purpose::Audit
            } else {
                Purpose::Count
            };
            let mut entry = Entry::new(finished, elapsed, Stamp::now(&origin, purpose));
            entry.file = file;
            if omits_stamps {
                entry.stamp = None;
            }
            account.entries.push(entry);
            destination.update(account.entries.last(), account, observer)
        });
        drop(backend);
        account.settle();
        destination.finish(account, observer).and(counted)
    }
}
