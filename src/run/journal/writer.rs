//! Appends to a checkpoint. Nothing that a file holds is ever changed.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Contents, Entry, Header, Reader, Trouble};
use crate::run::{Ledger, Plan, Shard};

/// The most work that a power cut can lose, besides the pieces in hand.
const BETWEEN_SYNCS: Duration = Duration::from_secs(3);

/// A checkpoint that this process alone may write.
pub struct Journal {
    /// What the file held when it was opened.
    pub found: Contents,
    /// Why it could not be locked, on a file system without locks.
    pub unlocked: Option<io::Error>,
    file: File,
    seed: u32,
    /// When the oldest line that is not synced was written.
    dirty_since: Option<Instant>,
}

impl Journal {
    /// Opens or creates the checkpoint of a plan, and enters its pieces in the ledger.
    pub fn open(
        path: &Path,
        plan: &Plan,
        shard: Option<Shard>,
        ledger: &mut Ledger,
    ) -> Result<Self, Trouble> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Trouble::Foreign);
        }
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // The system releases this lock when the process ends, however it ends.
        let unlocked = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Err(Trouble::Locked),
            Err(TryLockError::Error(error)) => Some(error),
        };
        let header = Header { job: plan.job, pieces: plan.len(), shard };
        let found = match Reader::new(file.try_clone()?) {
            Ok(reader) if (reader.header.job, reader.header.shard) == (plan.job, shard) => {
                reader.read_into(plan, ledger)?
            }
            Ok(reader) => {
                return Err(Trouble::Mismatch {
                    found: arguments(&reader.header),
                    wanted: arguments(&header),
                });
            }
            Err(Trouble::Unbegun(start)) => {
                let line = header.line();
                file.write_all(line.as_bytes().strip_prefix(&start[..]).ok_or(Trouble::Foreign)?)?;
                Contents::default()
            }
            Err(trouble) => return Err(trouble),
        };
        Ok(Journal { found, unlocked, file, seed: header.seed(), dirty_since: None })
    }

    /// Hands the line to the system at once, so that it outlives a killed process.
    pub fn append(&mut self, entry: Entry) -> io::Result<()> {
        let mut line = entry.line(self.seed);
        if self.found.torn {
            line.insert(0, '\n');
        }
        // A write that fails may leave half a line.
        self.found.torn = true;
        self.file.write_all(line.as_bytes())?;
        self.found.torn = false;
        self.dirty_since.get_or_insert_with(Instant::now);
        Ok(())
    }

    pub fn sync_if_due(&mut self) -> io::Result<()> {
        if self.dirty_since.is_some_and(|since| since.elapsed() >= BETWEEN_SYNCS) {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.dirty_since.take().map_or(Ok(()), |_| self.file.sync_data())
    }
}

fn arguments(header: &Header) -> String {
    header
        .shard
        .map_or_else(|| header.job.to_string(), |shard| format!("{} --shard {shard}", header.job))
}
