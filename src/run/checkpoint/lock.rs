//! Keeps a second writer from a checkpoint.
//!
//! The lock is on a file beside it. On Windows and SMB a lock keeps readers out too, and on NFS and
//! Lustre one that a dead node left can only be escaped by deleting its file.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::defect::Defect;

/// The system releases it when the process ends, however it ends.
pub struct Lock {
    path: PathBuf,
    file: Handle,
}

impl Lock {
    /// [`Defect::Io`] means that there can be no lock here.
    pub fn take(checkpoint: &Path) -> Result<Self, Defect> {
        // Release 0.1.0 locks the checkpoint itself.
        if let Ok(Err(TryLockError::WouldBlock)) =
            File::open(checkpoint).map(|file| file.try_lock_shared())
        {
            return Err(Defect::Locked(None));
        }
        let real = fs::canonicalize(checkpoint).or_else(|_| std::path::absolute(checkpoint))?;
        let name = [".".as_ref(), real.file_name().unwrap_or_default(), ".lock".as_ref()];
        let path = real.with_file_name(OsString::from_iter(name));
        let file = File::options().write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Defect::Locked(Some(path))),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
        // Its last holder may have deleted it since it was opened here.
        let lock = Lock { path, file: Handle::from_file(file)? };
        if lock.is_current() { Ok(lock) } else { Err(Defect::Locked(None)) }
    }

    fn is_current(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|file| file == self.file)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_current() {
            // One that stays behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}
