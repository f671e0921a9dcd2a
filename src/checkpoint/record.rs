//! An account as one checkpoint: a record to publish, or the work so far.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::account::Account;
use super::defect::Defect;
use super::destination::Destination;
use super::disk;
use super::header::Header;
use super::line;
use super::lock::Lock;
use super::reader::Reader;
use super::standing::ANONYMOUS;
use crate::error::Error;
use crate::run::{Entry, Origin};

impl Account {
    /// Fails if `path` is a checkpoint that has anything which this account lacks.
    pub fn check_may_replace(&self, path: &Path) -> Result<(), Error> {
        self.replaced_entries(path).map(drop)
    }

    /// Writes every line that stands, in one step. Unless it `keeps_hosts`, it calls the
    /// machines `machine1`, `machine2` and so on.
    pub fn write(&mut self, path: &Path, keeps_hosts: bool) -> Result<(), Error> {
        let replaces = path.is_file() && !Destination::of(path).is_stream();
        let _lock = match replaces.then(|| Lock::take(path)) {
            Some(Err(in_use @ Defect::Locked(_))) => return Err(in_use.at(path)),
            lock => lock,
        };
        // The earlier file may tell of checks that no other does.
        self.add(path.into(), None, self.replaced_entries(path)?);
        self.settle()?;
        self.check()?;
        let mut entries = Vec::from_iter(self.standing_entries().cloned());
        if !keeps_hosts {
            number_machines(&mut entries);
        }
        let text = line::whole_text(&Header::new(&self.workload, None), &entries);
        disk::write_whole(path, text.as_bytes()).map_err(|cause| Error::Checkpoint {
            path: path.into(),
            message: format!("cannot write {path:?}: {cause}"),
        })
    }

    fn replaced_entries(&self, path: &Path) -> Result<Vec<Entry>, Error> {
        if Destination::of(path).is_stream() {
            return Ok(Vec::new());
        }
        let header = Header::new(&self.workload, None);
        let is_known = |entry: &Entry| {
            let from = self.entries.partition_point(|known| known.piece < entry.piece);
            let known = self.entries[from..].iter();
            let mut known = known.take_while(|known| known.piece == entry.piece);
            known.any(|known| known.subtotal == entry.subtotal)
        };
        let entries = match Reader::open(path) {
            Ok(reader) if reader.header.job == header.job => {
                reader.contents().ok().map(|contents| contents.entries)
            }
            Err(Defect::CutHeader(_)) => Some(Vec::new()),
            Err(defect) if !defect.is_of_a_checkpoint() => Some(Vec::new()),
            _ => None,
        };
        entries.filter(|entries| entries.iter().all(is_known)).ok_or(Defect::Irreplaceable.at(path))
    }
}

fn number_machines(entries: &mut [Entry]) {
    let mut numbers = HashMap::new();
    for stamp in entries.iter_mut().filter_map(|entry| entry.stamp.as_mut()) {
        let next = numbers.len() + 1;
        let number = numbers.entry(stamp.origin.machine.clone()).or_insert(next);
        let machine = format!("{ANONYMOUS}{number}");
        stamp.origin = Arc::new(Origin { machine, ..Origin::clone(&stamp.origin) });
    }
}
