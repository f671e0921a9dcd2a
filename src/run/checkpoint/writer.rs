//! Appends to a checkpoint. Nothing that a file holds is ever changed.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::defect::Defect;
use super::format::{Entry, Header};
use super::reader::{Contents, Reader};
use crate::error::Error;
use crate::run::ledger::Record;
use crate::run::session::Store;
use crate::run::{Ledger, Plan, Shard};

/// The most work that a power cut can lose, besides the pieces in hand.
const BETWEEN_SYNCS: Duration = Duration::from_secs(3);

/// A checkpoint that this process alone may write.
pub struct Writer {
    /// What the file held when it was opened.
    pub found: Contents,
    /// Why it could not be locked, on a file system without locks.
    pub unlocked: Option<io::Error>,
    path: PathBuf,
    file: File,
    seed: u32,
    /// When the oldest line that is not synced was written.
    dirty_since: Option<Instant>,
}

impl Writer {
    /// Opens or creates the checkpoint of a plan, and enters its pieces in the ledger.
    pub fn open(
        path: &Path,
        plan: &Plan,
        shard: Option<Shard>,
        ledger: &mut Ledger,
    ) -> Result<Self, Defect> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Defect::Foreign);
        }
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // The system releases this lock when the process ends, however it ends.
        let unlocked = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Err(Defect::Locked),
            Err(TryLockError::Error(error)) => Some(error),
        };
        let header = Header { job: plan.job, pieces: plan.len(), shard };
        let found = match Reader::new(file.try_clone()?) {
            Ok(reader) if (reader.header.job, reader.header.shard) == (plan.job, shard) => {
                reader.read_into(plan, ledger)?
            }
            Ok(reader) => return Err(Defect::mismatch(reader.header, header)),
            Err(Defect::Unbegun(start)) => {
                let line = header.line();
                file.write_all(line.as_bytes().strip_prefix(&start[..]).ok_or(Defect::Foreign)?)?;
                Contents::default()
            }
            Err(defect) => return Err(defect),
        };
        Ok(Writer {
            found,
            unlocked,
            path: path.into(),
            file,
            seed: header.seed(),
            dirty_since: None,
        })
    }

    fn unwritable(&self, cause: &io::Error) -> Error {
        let message = format!("cannot write the checkpoint {:?}: {cause}", self.path);
        Error::Checkpoint { path: self.path.clone(), message }
    }
}

impl Store for Writer {
    /// Hands the line to the system at once, so that it outlives a killed process.
    fn append(&mut self, record: Record, elapsed: Duration) -> Result<(), Error> {
        let mut line = Entry { record, elapsed }.line(self.seed);
        if self.found.torn {
            line.insert(0, '\n');
        }
        // A write that fails may leave half a line.
        self.found.torn = true;
        self.file.write_all(line.as_bytes()).map_err(|cause| self.unwritable(&cause))?;
        self.found.torn = false;
        self.dirty_since.get_or_insert_with(Instant::now);
        Ok(())
    }

    fn sync_if_due(&mut self) -> Result<(), Error> {
        if self.dirty_since.is_some_and(|since| since.elapsed() >= BETWEEN_SYNCS) {
            self.sync()
        } else {
            Ok(())
        }
    }

    fn sync(&mut self) -> Result<(), Error> {
        self.dirty_since
            .take()
            .map_or(Ok(()), |_| self.file.sync_data())
            .map_err(|cause| self.unwritable(&cause))
    }
}
