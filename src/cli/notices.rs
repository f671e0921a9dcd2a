//! What a count says on standard error besides its progress.

use anyhow::Result;

use super::words;
use crate::run::{Notice, Plan, Request};

/// `label` names the count.
pub fn tell(label: &str, notice: Notice) {
    match notice {
        Notice::FellBack(shortage) => {
            say!("nqueens: {shortage}, so the much slower bitmask search is used; see --memory");
        }
        Notice::Unlocked { path, cause } => {
            say!(
                "nqueens: cannot lock {path:?} ({cause}), so take care that no other process uses it"
            );
        }
        Notice::Unsynced(path) => {
            say!("nqueens: cannot sync {path:?}, so a power cut may lose its latest pieces");
        }
        Notice::Unsaved { .. } => {}
        Notice::Saved(path) => say!("{label}: resuming the run that is saved in {path:?}"),
        Notice::CannotSave { cause, next: Some(next) } => {
            say!("nqueens: {cause}, so this run is saved in {next:?}");
        }
        Notice::CannotSave { cause, next: None } => {
            say!(
                "nqueens: {cause}, so this run is not saved, and a stop would lose it; see --checkpoint"
            );
        }
        Notice::Recording { path, .. } => say!("{label}: recording in {path:?}"),
        Notice::DamagedLines { path, lines } => {
            let lines = words::counted(lines, "damaged line");
            say!("nqueens: {path:?} has {lines}; any piece that is lost is counted again");
        }
        Notice::Mended { path, pieces } => {
            let pieces = words::counted(pieces, "piece");
            say!(
                "nqueens: {path:?} was deleted or changed during the run; wrote {pieces} to it again"
            );
        }
        Notice::Resuming { share, pieces_left } => {
            let (share, pieces) = (words::percent(share), words::counted(pieces_left, "piece"));
            say!("{label}: resuming from {share}, with {pieces} to go");
        }
        Notice::FewerThreads(threads) => {
            let threads = words::counted(threads, "thread");
            say!(
                "nqueens: using {threads}, since the memory (see --memory) or the cores allow no more"
            );
        }
    }
}

/// A request's plan, with a warning if it had to give up the colour join.
pub fn plan(request: &Request) -> Result<Plan> {
    let (plan, shortage) = request.plan()?;
    if let Some(shortage) = shortage {
        tell(&request.problem.to_string(), Notice::FellBack(shortage));
    }
    Ok(plan)
}
