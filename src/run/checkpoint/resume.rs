//! Sessions that go on from checkpoints.

use std::path::{Path, PathBuf};

use super::account::Account;
use super::defect::Defect;
use super::header::Header;
use super::lock::Lock;
use super::reader::{Contents, Reader};
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Notice, Plan, Request, Session, Shards};

/// A session that records its pieces in a checkpoint, which is created if there is none.
pub fn resume(request: &Request, shards: Option<Shards>, path: &Path) -> Result<Session, Error> {
    let mut session = Session::new(plan(request, path)?, shards);
    let header = Header::new(&session.plan, session.shards.clone());
    // A finished file answers without being written, so it may be read-only.
    if let Ok(reader) = Reader::open(path) {
        let is_ours = reader.header.check_is(&header);
        is_ours
            .and_then(|()| enter(&mut session, reader.contents()?, path))
            .map_err(|defect| defect.at(path))?;
        if session.missing().is_empty() {
            return Ok(session);
        }
        // It is read again under its lock.
        session.notices.clear();
    }
    attach(&mut session, &header, path)?;
    Ok(session)
}

/// A session that knows what a checkpoint holds, but neither creates, locks nor writes it.
pub fn preview(request: &Request, shards: Option<Shards>, path: &Path) -> Result<Session, Error> {
    let mut session = Session::new(plan(request, path)?, shards);
    let read = match Reader::open(path) {
        Ok(reader) => {
            let wanted = Header::new(&session.plan, reader.header.shards.clone());
            let is_ours = reader.header.check_is(&wanted);
            is_ours.and_then(|()| enter(&mut session, reader.contents()?, path))
        }
        Err(Defect::Unbegun(_)) => Ok(()),
        Err(_) if !path.exists() => Ok(()),
        Err(defect) => Err(defect),
    };
    read.map(|()| session).map_err(|defect| defect.at(path))
}

/// A session that counts all that an account lacks, and the file in which it records that.
pub fn resume_account(account: Account) -> Result<(Session, PathBuf), Error> {
    for file in account.unfinished_files() {
        if let Err(in_use @ Defect::Locked(_)) = Lock::take(&file.path) {
            return Err(in_use.at(&file.path));
        }
    }
    let (path, shards) = file_for_the_rest(&account);
    let mut session = Session::new((account.plan, None), None);
    session.ledger = account.ledger;
    let header = Header::new(&session.plan, shards);
    attach(&mut session, &header, &path)?;
    Ok((session, path))
}

/// A file that the same paths will find again: one of the whole job, or else a new one in their
/// folder, or else a shard's, since a line is valid in any shard of its job.
fn file_for_the_rest(account: &Account) -> (PathBuf, Option<Shards>) {
    let is_writable =
        |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
    let writable = || account.files.iter().filter(|file| is_writable(&file.path));
    if let Some(whole) = writable().find(|file| file.shards.is_none()) {
        return (whole.path.clone(), None);
    }
    if let Some(found) = account.files.iter().find(|file| file.in_folder) {
        let stem = format!("route{}-rest", account.plan.job.route);
        let mut names =
            (1..).map(|number| found.path.with_file_name(format!("{stem}{number}.txt")));
        return (names.find(|path| !path.exists()).expect("names are endless"), None);
    }
    let unfinished = account.unfinished_files().filter(|file| is_writable(&file.path));
    let file = unfinished.chain(writable()).next().unwrap_or(&account.files[0]);
    (file.path.clone(), file.shards.clone())
}

fn attach(session: &mut Session, header: &Header, path: &Path) -> Result<(), Error> {
    let (mut writer, contents) = Writer::open(path, header).map_err(|defect| defect.at(path))?;
    if let Some(cause) = writer.unlocked.take() {
        session.notices.push(Notice::Unlocked { path: path.into(), cause });
    }
    session.store = Some(Box::new(writer));
    enter(session, contents, path).map_err(|defect| defect.at(path))
}

fn enter(session: &mut Session, contents: Contents, path: &Path) -> Result<(), Defect> {
    for entry in &contents.entries {
        session.ledger.enter(entry.record).map_err(Defect::Miscount)?;
    }
    if let lines @ 1.. = contents.damaged_lines {
        session.notices.push(Notice::DamagedLines { path: path.into(), lines });
    }
    (session.entries, session.is_stored) = (contents.entries, true);
    Ok(())
}

/// The plan of a request, with the method and the split that its checkpoint names. Whatever is
/// wrong with that file is reported when it is read for good.
fn plan(request: &Request, path: &Path) -> Result<(Plan, Option<Error>), Error> {
    match Reader::open(path) {
        Ok(stored) => Ok((Plan::new(request.job_after(&stored.header.job)), None)),
        Err(_) => request.plan(),
    }
}
