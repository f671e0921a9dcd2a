//! Adding up checkpoints.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::run::checkpoint::Collection;

/// The count that some checkpoints, or folders of them, add up to. Shards may overlap.
///
/// # Errors
///
/// [`Error::Incomplete`] if a piece is missing or there is no checkpoint, [`Error::Checkpoint`] if
/// a file cannot be used, and [`Error::Miscount`] if two routes or methods disagree.
pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<u128, Error> {
    let paths = Vec::from_iter(paths.into_iter().map(|path| PathBuf::from(path.as_ref())));
    Collection::of(&paths)?.total()?.ok_or(Error::Incomplete { done: 0, pieces: 0 })
}
