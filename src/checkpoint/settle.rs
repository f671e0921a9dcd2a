//! How an account gains the lines of its files, and works out which of them stand.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use super::account::{Account, Source};
use super::belief::Finding;
use super::defect::Defect;
use super::entry::{Entry, is_anonymous};
use super::reader::Reader;
use super::side;
use crate::error::Error;

/// A line is compared with at most so many that have its very figures, to see if it is a copy.
const MOST_ALIKE: usize = 64;

impl Account {
    /// Adds a file of this job, and returns the number of its damaged lines. Its lines count once
    /// the account is settled.
    pub(super) fn add_file(&mut self, path: &Path, reader: Reader) -> Result<usize, Defect> {
        self.read(self.files.len(), path, reader, 0)
    }

    /// Adds the lines that a file of this job and its side file have gained, and settles the
    /// account. Returns the file's index.
    pub(super) fn catch_up_with(&mut self, path: &Path) -> Result<u32, Error> {
        let index = self.read_again(path)?;
        let side = side::beside(path, &self.header(None));
        if side::has_lines(&side) {
            self.read_again(&side)?;
        }
        Ok(index as u32)
    }

    fn read_again(&mut self, path: &Path) -> Result<usize, Error> {
        self.settle();
        let known = self.files.iter().position(|file| {
            file.path == path || same_file::is_same_file(&file.path, path).unwrap_or(false)
        });
        let index = known.unwrap_or(self.files.len());
        let settled = self.entries.len();
        let read = Reader::open(path).and_then(|reader| self.read(index, path, reader, settled));
        read.map_err(|defect| defect.at(path))?;
        if self.entries.len() > settled {
            self.settle();
        }
        Ok(index)
    }

    /// Reads a file as the one with that index. Lines that are among the first `settled` entries
    /// are not stored again, which would double a run's memory.
    fn read(
        &mut self,
        index: usize,
        path: &Path,
        reader: Reader,
        settled: usize,
    ) -> Result<usize, Defect> {
        let header = reader.header.clone();
        if header.job != *self.job() {
            return Err(Defect::mismatch(header.job, self.job()));
        }
        if header.pieces != self.workload.len() {
            return Err(Defect::DamagedHeader);
        }
        let length_before = self.entries.len();
        let mut lines = 0;
        let mut elapsed_millis = 0;
        let contents = reader.read(|entry| {
            let entry = Entry { file: Some(index as u32), ..entry };
            lines += 1;
            elapsed_millis = elapsed_millis.max(entry.elapsed_millis);
            let known = &self.entries[..settled];
            let from = known.partition_point(|known| known.key() < entry.key());
            let mut alike = known[from..].iter().take_while(|known| known.key() == entry.key());
            if !alike.any(|known| *known == entry) {
                self.entries.push(entry);
            }
        });
        let contents = contents.inspect_err(|_| self.entries.truncate(length_before))?;
        let source = Source {
            path: path.into(),
            shards: header.shards.filter(|_| !contents.is_log),
            shard_count: contents.shard_count,
            version: header.version,
            is_log: contents.is_log,
            lines,
            elapsed: Duration::from_millis(elapsed_millis),
        };
        match self.files.get_mut(index) {
            Some(known) => *known = source,
            None => self.files.push(source),
        }
        Ok(contents.damaged_lines)
    }

    /// Works out from all the lines which subtotals stand.
    pub(super) fn settle(&mut self) {
        self.drop_copies();
        let by_piece = || self.entries.chunk_by(|a, b| a.piece == b.piece);
        self.witnesses.find_outvoted(by_piece());
        self.disputed.clear();
        for lines in by_piece() {
            let piece = lines[0].piece();
            let finding = self.witnesses.finding(lines);
            match finding {
                Finding::Stands(subtotal) => self.ledger.set(piece, Some(subtotal)),
                Finding::Disputed | Finding::Missing => self.ledger.set(piece, None),
            }
            if finding == Finding::Disputed {
                self.disputed.insert(piece);
            }
        }
    }

    /// Sorts the lines, and keeps of each set of copies the one that says most about its witness.
    fn drop_copies(&mut self) {
        let Account { entries, files, witnesses, .. } = self;
        let preference = |entry: &Entry| {
            let lines = entry.file.map(|file| files[file as usize].lines);
            (is_anonymous(entry.machine()), entry.stamp.is_none(), Reverse(lines), entry.file)
        };
        entries.sort_unstable_by(|a, b| {
            a.key().cmp(&b.key()).then_with(|| preference(a).cmp(&preference(b)))
        });
        let mut kept = 0;
        for index in 0..entries.len() {
            let entry = &entries[index];
            let alike = entries[..kept].iter().rev().take_while(|other| other.key() == entry.key());
            // Only the lines of tiny pieces agree to the microsecond by chance, and only a few.
            match alike.take(MOST_ALIKE).find(|original| entry.is_copy_of(original)) {
                Some(original) => witnesses.learn_from_copy(entry, original),
                None => {
                    entries.swap(kept, index);
                    kept += 1;
                }
            }
        }
        entries.truncate(kept);
    }
}
