//! Gathers many checkpoints of one problem, and adds them up.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::account::Account;
use super::defect::Defect;
use super::reader::Reader;
use crate::error::Error;
use crate::run::Plan;

#[derive(Default)]
pub struct Collection {
    pub accounts: Vec<Account>,
    /// The files with damaged lines, and how many.
    pub damaged: Vec<(PathBuf, usize)>,
    /// Files that cannot be read, or whose header is damaged. Others may hold their pieces.
    pub unreadable: Vec<Error>,
}

impl Collection {
    /// Reads checkpoints, and folders of them. In a folder, other files are passed over.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut collection = Collection::default();
        for path in paths {
            if !path.metadata().map_err(|cause| Defect::Io(cause).at(path))?.is_dir() {
                collection.add_or_pass_over(path, false)?;
                continue;
            }
            let files = fs::read_dir(path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let files: BTreeSet<PathBuf> = files.map_err(|cause| Defect::Io(cause).at(path))?;
            for file in files.into_iter().filter(|file| file.is_file() || file.is_symlink()) {
                collection.add_or_pass_over(&file, true)?;
            }
        }
        collection.accounts.sort_by_key(|account| account.plan.job.route as u8);
        Ok(collection)
    }

    /// The count, if every account is complete and all agree. `None` if there is no account.
    pub fn total(&self) -> Result<Option<u128>, Error> {
        // The parts come first, since they say where a wrong subtotal lies.
        let sums = Vec::from_iter(
            self.accounts.iter().map(|account| account.ledger.part_sums(&account.plan)),
        );
        for (place, ours) in sums.iter().enumerate() {
            sums[place + 1..].iter().try_for_each(|theirs| ours.compare(theirs))?;
        }
        let totals = self.accounts.iter().map(|account| account.ledger.total(&account.plan));
        Ok(totals.collect::<Result<Vec<_>, _>>()?.first().copied())
    }

    fn add_or_pass_over(&mut self, path: &Path, in_folder: bool) -> Result<(), Error> {
        match self.add(path, in_folder) {
            Ok(()) => {}
            Err(defect @ Defect::Io(_)) => self.unreadable.push(defect.at(path)),
            Err(defect) if in_folder && !defect.is_of_a_checkpoint() => {}
            Err(defect @ (Defect::Foreign | Defect::Mismatch { .. } | Defect::Miscount(_))) => {
                return Err(defect.at(path));
            }
            Err(defect) => self.unreadable.push(defect.at(path)),
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, in_folder: bool) -> Result<(), Defect> {
        let reader = Reader::open(path)?;
        let (header, contents) = (reader.header.clone(), reader.contents()?);
        if let Some(first) =
            self.accounts.first().filter(|first| first.plan.job.problem != header.job.problem)
        {
            return Err(Defect::mismatch(header.job.problem, first.plan.job.problem));
        }
        let place = self.accounts.iter().position(|account| account.plan.job == header.job);
        let place = place.unwrap_or_else(|| {
            self.accounts.push(Account::new(Plan::new(header.job)));
            self.accounts.len() - 1
        });
        if header.pieces != self.accounts[place].plan.len() {
            self.accounts.retain(|account| !account.files.is_empty());
            return Err(Defect::DamagedHeader);
        }
        if contents.damaged_lines > 0 {
            self.damaged.push((path.to_owned(), contents.damaged_lines));
        }
        self.accounts[place].add((path.into(), in_folder), header.shards, contents.entries)
    }
}
