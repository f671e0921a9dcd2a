//! Where and when a count without `--checkpoint` is saved.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use etcetera::BaseStrategy;
use nqueens::Error;
use nqueens::checkpoint::Saving;

use crate::signals::Interrupted;

/// A shorter run is not worth a file.
const DELAY: Duration = Duration::from_secs(10);

/// Windows has no folder for state, and keeps such files with the user's data.
pub fn state_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("nqueens"))
}

/// Has `work` count and deliver one answer. What it saves on the way is kept only if it fails.
pub fn until_delivered(fresh: bool, work: impl FnOnce(&mut Saving) -> Result<()>) -> Result<()> {
    let folders = Vec::from_iter(state_folder().into_iter().chain([".".into()]));
    let mut saving = Saving::new(folders, DELAY, !fresh);
    let Err(error) = work(&mut saving) else {
        saving.discard();
        return Ok(());
    };
    let Some(file) = saving.file().filter(|_| !error.is::<Interrupted>()) else {
        return Err(error);
    };
    Err(match error.downcast_ref() {
        Some(Error::Miscount(_)) => {
            error.context(format!("the work saved in {file:?} fails a check, so use --fresh"))
        }
        _ => error.context(format!("the same command will go on from {file:?}")),
    })
}
