//! Adding up checkpoints.

use std::path::{Path, PathBuf};

use crate::checkpoint::Collection;
use crate::error::Error;

/// The count that some checkpoints, or folders with their subfolders, add up to. Shards may overlap,
/// and an unfinished try by another method is passed over.
///
/// # Errors
///
/// [`Error::Incomplete`] if a piece is missing or there is no checkpoint. [`Error::Checkpoint`] if
/// a file belongs to another count or is no checkpoint, or if one cannot be read and the others lack
/// a piece. [`Error::Miscount`] if two lines, routes or methods disagree, or the total is
/// impossible.
pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<u128, Error> {
    let paths = Vec::from_iter(paths.into_iter().map(|path| PathBuf::from(path.as_ref())));
    let collection = Collection::of(&paths)?;
    match collection.total() {
        Err(lack @ Error::Incomplete { .. }) => {
            Err(collection.unreadable.into_iter().next().unwrap_or(lack))
        }
        total => Ok(total?.count),
    }
}
