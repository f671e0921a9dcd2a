//! Checkpoints: append-only text files with a header and a line for each finished piece.

mod format;
mod reader;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

pub use format::{Entry, Header};
pub use reader::{Contents, Reader};
pub use writer::Journal;

use super::Discrepancy;

/// What is wrong with a checkpoint.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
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
        "has a damaged first line; to save its pieces, copy that line from a new checkpoint of the same command"
    )]
    DamagedHeader,
    #[error("is far larger than a checkpoint of its problem can be")]
    TooLarge,
    #[error("belongs to `nqueens {found}`, not to `nqueens {wanted}`")]
    Mismatch { found: String, wanted: String },
    #[error("is in use by another process")]
    Locked,
    #[error("cannot be trusted: {0}")]
    Discrepancy(#[from] Discrepancy),
}

#[derive(Debug, thiserror::Error)]
#[error("{path:?} {trouble}")]
pub struct JournalError {
    pub path: PathBuf,
    pub trouble: Trouble,
}

impl JournalError {
    /// For `map_err`.
    pub fn at<T: Into<Trouble>>(path: &Path) -> impl Fn(T) -> Self {
        |trouble| JournalError { path: path.to_owned(), trouble: trouble.into() }
    }
}
