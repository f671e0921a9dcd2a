//! Counts what a collection lacks.

use std::path::{Path, PathBuf};

use super::account::Account;
use super::collection::Collection;
use super::header::Header;
use super::lock::Lock;
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Count, Notice, Observer, Session, Shards};
use crate::work::Resources;

/// A recount that agrees with no line, or only evens the votes, takes another round.
const MOST_ROUNDS: usize = 4;

impl Collection {
    /// Counts the missing and the disputed pieces, of some shards or of all. Returns what the files
    /// hold then, so that its total is what a later merge will find.
    pub fn resume(
        mut self,
        shards: Option<&Shards>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        for account in self.wanted() {
            Count::of_job(account.job(), resources).check()?;
        }
        for _ in 0..MOST_ROUNDS {
            let unfinished = Vec::from_iter(self.accounts.extract_if(.., |account| {
                !account.is_abandoned && !account.ledger.missing(shards).is_empty()
            }));
            if unfinished.is_empty() {
                break;
            }
            for account in unfinished {
                count_rest(account, shards, resources, observer)?;
            }
            self = Collection::of(&self.paths)?;
        }
        Ok(self)
    }
}

fn count_rest(
    account: Account,
    shards: Option<&Shards>,
    resources: &Resources,
    observer: &mut dyn Observer,
) -> Result<(), Error> {
    for file in account.unfinished_files(shards) {
        Lock::check_free(&file.path).map_err(|in_use| in_use.at(&file.path))?;
    }
    let (path, its_shards) = file_for_the_rest(&account, shards);
    let Account { workload, ledger, .. } = account;
    let header = Header::new(&workload, its_shards);
    let mut writer = Writer::open(&path, &header, observer).map_err(|defect| defect.at(&path))?;
    observer.notice(Notice::Recording(workload.job.into(), path));
    let earlier = writer.entries.iter().map(|entry| entry.elapsed).max();
    let mut session = Session { workload, ledger, shards: shards.cloned(), earlier };
    let counted = session.count_missing(resources, &mut writer, observer);
    writer.hand_over_unsaved(observer);
    counted.map(drop)
}

/// A file that the same paths will find again: one of just these shards, or else a new one in their
/// folder, or else any, since a line is valid in every shard of its job.
fn file_for_the_rest(account: &Account, shards: Option<&Shards>) -> (PathBuf, Option<Shards>) {
    let is_writable =
        |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
    let mut own = account.files.iter().filter(|file| file.shards.as_ref() == shards);
    if let Some(own) = own.find(|file| is_writable(&file.path)) {
        return (own.path.clone(), shards.cloned());
    }
    if let Some(folder) = &account.folder {
        // Machines that share out a rest get different names, so their folders can be copied into one.
        let part = shards.map(|own| format!("-shard{}-of-{}", own.first(), own.of));
        let stem = format!("route{}{}-rest", account.workload.job.route, part.unwrap_or_default());
        let mut names = (1..).map(|number| folder.join(format!("{stem}{number}.txt")));
        return (names.find(|path| !path.exists()).expect("names are endless"), shards.cloned());
    }
    let mut files = account.unfinished_files(shards).into_iter().chain(&account.files);
    let file = files.find(|file| is_writable(&file.path)).unwrap_or(&account.files[0]);
    (file.path.clone(), file.shards.clone())
}
