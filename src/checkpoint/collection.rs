//! Gathers many checkpoints into an account for each job, and decides which accounts matter.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::account::Account;
use super::defect::Defect;
use super::reader::Reader;
use crate::error::Error;
use crate::run::{Job, Workload};

/// Some checkpoints, read into an account for each job. Reading takes no lock.
#[derive(Default)]
pub struct Collection {
    /// By route, and then the furthest first. Those that are abandoned come last.
    pub accounts: Vec<Account>,
    /// The files with damaged lines, and how many.
    pub damaged: Vec<(PathBuf, usize)>,
    /// Files that cannot be read, or whose header is damaged. Others may hold their pieces.
    pub unreadable: Vec<Error>,
    /// As they were named.
    pub(super) paths: Vec<PathBuf>,
}

impl Collection {
    /// As [`Collection::of_any`], but all must be of one problem.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let collection = Self::of_any(paths)?;
        let problem = |account: &Account| account.workload.job.problem;
        if let [first, others @ ..] = &collection.accounts[..]
            && let Some(other) = others.iter().find(|other| problem(other) != problem(first))
        {
            return Err(Defect::mismatch(problem(other), problem(first)).at(&other.files[0].path));
        }
        Ok(collection)
    }

    /// Reads checkpoints, and folders with their subfolders. There, other files are passed over.
    pub fn of_any(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut collection = Collection { paths: paths.into(), ..Collection::default() };
        for path in paths {
            if path.metadata().map_err(|cause| Defect::Io(cause).at(path))?.is_dir() {
                collection.add_folder(path)?;
            } else {
                collection.add_or_pass_over(path, None)?;
            }
        }
        collection.accounts.iter_mut().try_for_each(Account::settle)?;
        if collection.accounts.len() > 1 {
            collection.rank();
        }
        Ok(collection)
    }

    /// The accounts that are not abandoned.
    pub fn wanted(&self) -> impl Iterator<Item = &Account> {
        self.accounts.iter().filter(|account| !account.is_abandoned)
    }

    /// Of a problem's unfinished accounts, a route needs one at most: the furthest by the method
    /// that is furthest of all.
    fn rank(&mut self) {
        // The bits of a share are in its order.
        let progress = |account: &Account| (account.is_complete(), account.share_done().to_bits());
        self.accounts.sort_by_cached_key(|account| Reverse(progress(account)));
        let mut wanted = Vec::<Job>::new();
        for account in &mut self.accounts {
            let job = account.workload.job;
            let ahead = || wanted.iter().filter(|other| other.problem == job.problem);
            account.is_abandoned = !account.is_complete()
                && (ahead().any(|other| other.route == job.route)
                    || ahead().next().is_some() && ahead().all(|other| other.method != job.method));
            wanted.extend((!account.is_abandoned).then_some(job));
        }
        self.accounts
            .sort_by_key(|account| (account.is_abandoned, account.workload.job.route as u8));
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        for found in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            match found {
                Ok(file) if !file.file_type().is_file() => {}
                Ok(file) => self.add_or_pass_over(file.path(), Some(folder))?,
                Err(failure) => {
                    let path = failure.path().unwrap_or(folder).to_owned();
                    // A link that leads back to a folder above has no such error, and hides nothing.
                    let Some(cause) = failure.into_io_error() else { continue };
                    if path == folder {
                        return Err(Defect::Io(cause).at(folder));
                    }
                    self.unreadable.push(Defect::Io(cause).at(&path));
                }
            }
        }
        Ok(())
    }

    fn add_or_pass_over(&mut self, path: &Path, folder: Option<&Path>) -> Result<(), Error> {
        match self.add(path, folder) {
            Ok(()) => {}
            Err(defect @ Defect::Io(_)) => self.unreadable.push(defect.at(path)),
            Err(defect) if folder.is_some() && !defect.is_of_a_checkpoint() => {}
            Err(Defect::Foreign) => return Err(Defect::Foreign.at(path)),
            Err(defect) => self.unreadable.push(defect.at(path)),
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, folder: Option<&Path>) -> Result<(), Defect> {
        let reader = Reader::open(path)?;
        let (header, contents) = (reader.header.clone(), reader.contents()?);
        let index = self.accounts.iter().position(|account| account.workload.job == header.job);
        let index = index.unwrap_or_else(|| {
            self.accounts.push(Account::new(Workload::new(header.job)));
            self.accounts.len() - 1
        });
        if header.pieces != self.accounts[index].workload.len() {
            self.accounts.retain(|account| !account.files.is_empty());
            return Err(Defect::DamagedHeader);
        }
        if contents.damaged_lines > 0 {
            self.damaged.push((path.to_owned(), contents.damaged_lines));
        }
        let account = &mut self.accounts[index];
        account.folder = account.folder.take().or_else(|| folder.map(Path::to_owned));
        account.add(path.into(), header.shards, contents.entries);
        Ok(())
    }
}
