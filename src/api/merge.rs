//! Adding up checkpoints.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::run::checkpoint::Collection;

/// The count that some checkpoints, or folders of them, add up to. Shards may overlap.
///
/// # Errors
///
/// [`Error::Incomplete`] if a piece is missing or there is no checkpoint. [`Error::Checkpoint`] if
/// a file belongs to another count or is no checkpoint, or if one cannot be read and the others lack
/// a piece. [`Error::Miscount`] if two routes or methods disagree, or the published count does.
pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<u128, Error> {
    let paths = Vec::from_iter(paths.into_iter().map(|path| PathBuf::from(path.as_ref())));
    let collection = Collection::of(&paths)?;
    let total = collection.total().transpose();
    match total.unwrap_or(Err(Error::Incomplete { done: 0, pieces: 0 })) {
        Err(lack @ Error::Incomplete { .. }) => {
            Err(collection.unreadable.into_iter().next().unwrap_or(lack))
        }
        total => total,
    }
}
