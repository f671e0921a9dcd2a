//! A count with a checkpoint of its own.

use std::path::{Path, PathBuf};

use super::account::Account;
use super::collection::Collection;
use super::defect::Defect;
use super::disk;
use super::header::Header;
use super::reader::Reader;
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Count, Entry, Job, Notice, Observer, Outcome, Session, Workload};

/// If so many files of a count have the same pieces, a new shard reads no more. Otherwise thousands
/// of shards would each open thousands of files.
const ENOUGH_NEIGHBOURS: usize = 32;

/// Counts what a checkpoint lacks, and records it there. The file is created if there is none.
pub fn run(count: &Count, path: &Path, observer: &mut dyn Observer) -> Result<Outcome, Error> {
    let mut session = begin(count, path, observer)?;
    let header = Header::new(&session.workload, session.shards.clone());
    // A finished file answers without being written, so it may be read-only.
    if let Ok(reader) = Reader::open(path) {
        session = after(session, path, read(reader, &header, path, observer)?)?;
        if session.missing().is_empty() {
            return session.run(&count.resources, &mut (), observer);
        }
    }
    // It is read again under its lock.
    let mut writer = Writer::open(path, &header, observer).map_err(|defect| defect.at(path))?;
    let mut session = after(session, path, writer.entries.clone())?;
    let outcome = session.run(&count.resources, &mut writer, observer);
    writer.hand_over_unsaved(observer);
    outcome
}

/// A session that knows what a checkpoint holds, but neither creates, locks nor writes it.
pub fn preview(count: &Count, path: &Path, observer: &mut dyn Observer) -> Result<Session, Error> {
    let session = begin(count, path, observer)?;
    match Reader::open(path) {
        Ok(reader) => {
            let wanted = Header::new(&session.workload, reader.header.shards.clone());
            after(session, path, read(reader, &wanted, path, observer)?)
        }
        Err(Defect::CutHeader(_)) => Ok(session),
        Err(_) if !path.exists() => Ok(session),
        Err(defect) => Err(defect.at(path)),
    }
}

/// The session that goes on after the entries of a file.
pub(super) fn after(session: Session, path: &Path, entries: Vec<Entry>) -> Result<Session, Error> {
    let mut account = Account::new(session.workload);
    account.add(path.into(), None, entries);
    account.settle()?;
    account.check()?;
    let earlier = Some(account.elapsed());
    Ok(Session {
        workload: account.workload,
        ledger: account.ledger,
        shards: session.shards,
        earlier,
    })
}

fn read(
    reader: Reader,
    wanted: &Header,
    path: &Path,
    observer: &mut dyn Observer,
) -> Result<Vec<Entry>, Error> {
    let contents = reader.header.check_is(wanted).and_then(|()| Ok(reader.contents()?));
    let contents = contents.map_err(|defect| defect.at(path))?;
    if let lines @ 1.. = contents.damaged_lines {
        observer.notice(Notice::DamagedLines(path.into(), lines));
    }
    Ok(contents.entries)
}

/// With the pieces that the file has, or for a new shard those of the count in its folder. Whatever
/// is wrong with the file is reported when it is read for good.
fn begin(count: &Count, path: &Path, observer: &mut dyn Observer) -> Result<Session, Error> {
    count.check()?;
    let is_decided = count.method.is_some() && count.edition.is_some();
    let begun = match Reader::open(path) {
        Ok(stored) => Some(count.job_after(&stored.header.job)),
        Err(_) if count.shards.is_some() && !is_decided => job_in(disk::folder_of(path), count),
        Err(_) => None,
    };
    match begun {
        Some(job) => Ok(Session::new(Workload::new(job), count.shards.clone())),
        None => Session::begin(count, observer),
    }
}

/// The furthest of the jobs in a folder that the count could go on with.
fn job_in(folder: &Path, count: &Count) -> Option<Job> {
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
    Some(Collection::of(&paths).ok()?.accounts.first()?.workload.job)
}
