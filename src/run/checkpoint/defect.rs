//! Why a checkpoint cannot be used.

use std::io;
use std::path::Path;

use crate::error::Error;

/// What is wrong with a checkpoint.
#[derive(Debug, thiserror::Error)]
pub enum Defect {
    #[error("cannot be used: {0}")]
    Io(#[from] io::Error),
    #[error("is not a checkpoint")]
    Foreign,
    /// The file is empty, or ends inside its header.
    #[error("holds no pieces yet")]
    Unbegun(Vec<u8>),
    #[error("has format version {0}, which needs a newer release of nqueens")]
    Newer(u32),
    #[error(
        "has a damaged first line; to save its pieces, copy that line from a new checkpoint of the same count"
    )]
    DamagedHeader,
    #[error("is far larger than a checkpoint of its problem can be")]
    TooLarge,
    #[error("belongs to the count ({found}), not to ({wanted})")]
    Mismatch { found: String, wanted: String },
    #[error("is in use by another process")]
    Locked,
    #[error("cannot be trusted: {0}")]
    Miscount(Error),
}

impl Defect {
    pub fn at(self, path: &Path) -> Error {
        Error::Checkpoint { path: path.to_owned(), message: format!("{path:?} {self}") }
    }

    pub fn mismatch(found: impl ToString, wanted: impl ToString) -> Self {
        Defect::Mismatch { found: found.to_string(), wanted: wanted.to_string() }
    }
}
