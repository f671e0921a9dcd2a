//! An account as one checkpoint: a record to publish, or the work so far.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::account::Account;
use super::defect::Defect;
use super::disk;
use super::entry::{ANONYMOUS, Entry, Origin, Purpose, Stamp, UNKNOWN};
use super::line::LineFormat;
use super::lock::Lock;
use super::output_kind::OutputKind;
use super::reader::Reader;
use crate::error::Error;
use crate::run::Shards;

impl Account {
    /// Fails if `path` is a log, or a checkpoint that has a subtotal which this account lacks.
    pub fn check_may_replace(&self, path: &Path) -> Result<(), Error> {
        self.replaces_checkpoint(path).map(drop)
    }

    /// Writes every line in one step, overruled ones too. Unless it `keeps_hosts`, it calls the
    /// machines `machine1`, `machine2` and so on.
    pub fn write(&mut self, path: &Path, keeps_hosts: bool) -> Result<(), Error> {
        let replaces = path.is_file() && !OutputKind::of(path).is_stream();
        let _lock = match replaces.then(|| Lock::take(path)) {
            Some(Err(in_use @ Defect::Locked(_))) => return Err(in_use.at(path)),
            lock => lock,
        };
        if self.replaces_checkpoint(path)? {
            // The earlier file and its side file may tell of checks that no other does.
            let was_complete = self.is_complete();
            self.catch_up_with(path)?;
            if was_complete && !self.is_complete() {
                let (done, pieces) = self.pieces();
                return self.check().and(Err(Error::Incomplete { done, pieces }));
            }
        }
        let text = self.as_text(None, keeps_hosts);
        disk::write_whole(path, text.as_bytes()).map_err(|cause| Error::Checkpoint {
            path: path.into(),
            message: format!("cannot write {path:?}: {cause}"),
        })
    }

    /// Whether there is a checkpoint at `path`. It is an error if that may not be replaced.
    fn replaces_checkpoint(&self, path: &Path) -> Result<bool, Error> {
        if OutputKind::of(path).is_stream() {
            return Ok(false);
        }
        let reader = match Reader::open(path) {
            Ok(reader) if reader.header.job == *self.job() => reader,
            Err(Defect::CutHeader(_)) => return Ok(false),
            Err(defect) if !defect.is_of_a_checkpoint() => return Ok(false),
            _ => return Err(Defect::Irreplaceable.at(path)),
        };
        let mut knows_all = true;
        let contents = reader.read(|entry| {
            let known = self.lines_of(entry.piece());
            knows_all &= known.iter().any(|known| known.subtotal == entry.subtotal);
        });
        match contents {
            Ok(contents) if contents.is_log => Err(Defect::ProtectedLog.at(path)),
            Ok(_) if knows_all => Ok(true),
            _ => Err(Defect::Irreplaceable.at(path)),
        }
    }

    /// The whole account as a checkpoint, in which the same subtotals stand. For that, the
    /// anonymous machines of different files get different numbers.
    pub(super) fn as_text(&self, shards: Option<Shards>, keeps_hosts: bool) -> String {
        let header = self.header(shards);
        let format = LineFormat::under(&header);
        let is_contested = self.is_contested();
        let mut numbers = BTreeMap::new();
        let mut text = header.line();
        for entry in &self.entries {
            let mut entry = entry.clone();
            if entry.stamp.is_some() || is_contested {
                let machine = self.witnesses.of(&entry).machine;
                let name = if keeps_hosts && machine.file.is_none() {
                    machine.name
                } else {
                    let next = numbers.len() + 1;
                    format!("{ANONYMOUS}{}", numbers.entry(machine).or_insert(next))
                };
                entry.stamp = Some(stamp_with_machine(&entry, name));
            }
            text += &format.spell(&entry);
        }
        text
    }
}

/// A line's stamp with another name for its machine. A line of format 1 gets one without a date.
fn stamp_with_machine(entry: &Entry, machine: String) -> Stamp {
    match &entry.stamp {
        Some(stamp) => {
            let origin = Origin { machine, ..Origin::clone(&stamp.origin) };
            Stamp { origin: Arc::new(origin), ..stamp.clone() }
        }
        None => Stamp {
            time: SystemTime::UNIX_EPOCH,
            origin: Arc::new(Origin { version: UNKNOWN.into(), backend: UNKNOWN.into(), machine }),
            purpose: Purpose::Count,
        },
    }
}
