//! Where and when a count without `--checkpoint` is saved.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use etcetera::BaseStrategy;
use nqueens::Error;
use nqueens::checkpoint::{Collection, SavedRuns, Saving};

use crate::output::watch::Kept;
use crate::signals::Interrupted;

/// A shorter run is not worth a file.
const DELAY: Duration = Duration::from_secs(10);

fn state_folder() -> Option<PathBuf> {
    // etcetera would look for a home folder first, and fail without one.
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    if let Some(named) = named.filter(|folder| cfg!(unix) && folder.is_absolute()) {
        return Some(named.join("nqueens"));
    }
    // Windows has no folder for state, and keeps such files with the user's data.
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("nqueens"))
}

/// The state folder, and then the current one in case that cannot be used.
fn folders() -> Vec<PathBuf> {
    state_folder().into_iter().chain([".".into()]).collect()
}

pub fn saved_runs() -> SavedRuns {
    SavedRuns::in_folders(&folders())
}

/// Has `work` count and deliver one answer. Returns what it saved on the way, which the caller
/// discards when the whole command is done.
pub fn deliver(fresh: bool, work: impl FnOnce(&mut Saving) -> Result<()>) -> Result<Saving> {
    let mut saving = Saving::new(folders(), DELAY, !fresh);
    let Err(error) = work(&mut saving) else { return Ok(saving) };
    let Some(file) = saving.file().map(PathBuf::from) else { return Err(error) };
    Err(match error.downcast_ref() {
        _ if error.is::<Interrupted>() => error,
        Some(Error::Miscount(_)) => match saving.set_aside().last() {
            Some(path) => anyhow!(
                "{error}; the saved work is set aside, as in {path:?}, so the next run starts afresh"
            ),
            None => error,
        },
        Some(Error::TooLittleMemory { needed, .. } | Error::TooManyPieces { needed, .. }) => {
            anyhow!(
                "the run that is saved in {file:?} cannot go on: {error}; resume it with --memory {}M, or start again with --fresh",
                needed.div_ceil(1 << 20)
            )
        }
        _ => error.context(format!("the same command will go on from {file:?}")),
    })
}

/// What a stopped run has saved. It reads the file back, since a disk can fill up.
pub fn kept(saving: &Saving) -> Kept {
    let files = Vec::from_iter(saving.file().map(PathBuf::from));
    let account = Collection::of(&files).ok().and_then(|mut read| read.accounts.pop());
    account.map_or(Kept::Nothing, |account| Kept::Pieces(account.pieces()))
}
