//! Counts what a collection lacks.

use std::path::{Path, PathBuf};

use super::account::{Account, Source};
use super::collection::Collection;
use super::destination::FileDestination;
use super::lock::Lock;
use super::{join, side};
use crate::error::Error;
use crate::run::{Notice, Observer, Shards};
use crate::work::Resources;

impl Collection {
    /// Counts the missing and the disputed pieces, of some shards or of all. Returns what the files
    /// hold then, so that its total is what a later merge will find.
    pub fn resume(
        self,
        shards: Option<&Shards>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        self.wanted().try_for_each(|account| account.job().check(resources))?;
        let lacks_pieces =
            |account: &Account| !account.is_abandoned && !account.ledger.missing(shards).is_empty();
        if !self.accounts.iter().any(lacks_pieces) {
            return Ok(self);
        }
        for mut account in self.accounts.into_iter().filter(lacks_pieces) {
            for file in account.unfinished_files(shards) {
                Lock::check_free(&file.path).map_err(|in_use| in_use.at(&file.path))?;
            }
            let (path, its_shards) = file_for_the_rest(&account, shards);
            observer.notice(Notice::Recording(Box::new(*account.job()), path.clone()));
            let mut destination = FileDestination::new(path, its_shards);
            join::count_missing(&mut account, shards, resources, &mut destination, observer)?;
        }
        Collection::of(&self.paths)
    }
}

/// A file that the same paths will find again, and the shards that its header names.
fn file_for_the_rest(account: &Account, shards: Option<&Shards>) -> (PathBuf, Option<Shards>) {
    let is_for_these_shards = |file: &&Source| file.shards.as_ref() == shards;
    if let Some(file) = account.files.iter().filter(is_for_these_shards).find(takes_lines) {
        return (file.path.clone(), shards.cloned());
    }
    if let Some(folder) = &account.folder {
        return (new_name(folder, account, shards), shards.cloned());
    }
    // A line is valid in every shard of its job.
    match account.unfinished_files(shards).into_iter().chain(&account.files).find(takes_lines) {
        Some(file) => (file.path.clone(), file.shards.clone()),
        None => (side::beside(&account.files[0].path, &account.header(None)), None),
    }
}

/// Whether lines may be appended to a file. A log takes none, since a shell may be appending to it
/// without a lock.
fn takes_lines(file: &&Source) -> bool {
    let is_marked_writable =
        file.path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
    !file.is_log
        && !side::is_side_file(&file.path)
        && is_marked_writable
        && std::fs::File::options().append(true).open(&file.path).is_ok()
}

/// A free name in a folder, for the pieces that an account lacks. Machines that count different
/// shards get different names, so their folders can be copied into one.
fn new_name(folder: &Path, account: &Account, shards: Option<&Shards>) -> PathBuf {
    let shard = shards.map(|shards| format!("-shard{}-of-{}", shards.first(), shards.of));
    let stem = format!("route{}{}-rest", account.job().route, shard.unwrap_or_default());
    let mut names = (1..).map(|number| folder.join(format!("{stem}{number}.txt")));
    names.find(|path| !path.exists()).expect("names are endless")
}
