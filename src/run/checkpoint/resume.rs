//! Sessions that go on from a checkpoint.

use std::path::Path;

use super::defect::Defect;
use super::reader::Reader;
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Notice, Plan, Request, Session, Shard};

/// A session that records its pieces in a checkpoint, which is created if there is none.
pub fn resume(request: &Request, shard: Option<Shard>, path: &Path) -> Result<Session, Error> {
    let mut session = Session::new(plan(request, path)?, shard);
    let mut writer = Writer::open(path, &session.plan, shard, &mut session.ledger)
        .map_err(|defect| defect.at(path))?;
    if let Some(cause) = writer.unlocked.take() {
        session.notices.push(Notice::Unlocked { path: path.into(), cause });
    }
    if let lines @ 1.. = writer.found.damaged_lines {
        session.notices.push(Notice::DamagedLines { path: path.into(), lines });
    }
    session.earlier = writer.found.elapsed;
    session.store = Some(Box::new(writer));
    Ok(session)
}

/// A session that knows what a checkpoint holds, but neither creates, locks nor writes it.
pub fn preview(request: &Request, shard: Option<Shard>, path: &Path) -> Result<Session, Error> {
    let mut session = Session::new(plan(request, path)?, shard);
    if path.exists() {
        let read = |reader: Reader| match reader.header.job {
            job if job == session.plan.job => reader.read_into(&session.plan, &mut session.ledger),
            other => Err(Defect::mismatch(other, session.plan.job)),
        };
        Reader::open(path).and_then(read).map_err(|defect| defect.at(path))?;
    }
    Ok(session)
}

/// The plan of a request, with the method and the split that its checkpoint names. Whatever is
/// wrong with that file is reported when it is read for good.
fn plan(request: &Request, path: &Path) -> Result<(Plan, Option<Error>), Error> {
    match Reader::open(path) {
        Ok(stored) => Ok((Plan::new(request.job_after(&stored.header.job)), None)),
        Err(_) => request.plan(),
    }
}
