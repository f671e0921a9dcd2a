//! Gathers many checkpoints into an account for each job, and decides which accounts matter.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::account::Account;
use super::defect::Defect;
use super::reader::Reader;
use super::side;
use crate::error::Error;
use crate::run::{Job, Workload};

/// Some checkpoints, read into an account for each job. Reading takes no lock.
#[derive(Default)]
pub struct Collection {
    /// The accounts by route, and then the furthest first. Abandoned accounts come last.
    pub accounts: Vec<Account>,
    /// The files with damaged lines, and how many.
    pub damaged: Vec<(PathBuf, usize)>,
    /// Files that cannot be read, or whose header is damaged. Others may hold their pieces.
    pub unreadable: Vec<Error>,
    /// The paths as they were named.
    pub(super) paths: Vec<PathBuf>,
    /// The real paths of the checkpoints and folders that have been read. Links can lead to one in
    /// very many ways.
    seen: HashSet<PathBuf>,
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

    /// Reads checkpoints, logs, and folders with their subfolders. In a folder, other files are
    /// passed over.
    pub fn of_any(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut collection = Collection { paths: paths.into(), ..Collection::default() };
        for path in paths {
            if path.metadata().map_err(|cause| Defect::Io(cause).at(path))?.is_dir() {
                collection.add_folder(path)?;
            } else {
                collection.add_or_pass_over(path, None)?;
            }
        }
        collection.settle();
        Ok(collection)
    }

    /// The accounts that are not abandoned.
    pub fn wanted(&self) -> impl Iterator<Item = &Account> {
        self.accounts.iter().filter(|account| !account.is_abandoned)
    }

    /// Works out what stands, once all files have been added.
    pub(super) fn settle(&mut self) {
        self.accounts.iter_mut().for_each(Account::settle);
        if self.accounts.len() > 1 {
            self.rank();
        }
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
            let route_is_taken = ahead().any(|other| other.route == job.route);
            let method_is_behind =
                ahead().next().is_some() && ahead().all(|other| other.method != job.method);
            account.is_abandoned = !account.is_complete() && (route_is_taken || method_is_behind);
            if !account.is_abandoned {
                wanted.push(job);
            }
        }
        self.accounts
            .sort_by_key(|account| (account.is_abandoned, account.workload.job.route as u8));
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            match found {
                Ok(found) if found.file_type().is_file() => {
                    self.add_or_pass_over(found.path(), Some(folder))?;
                }
                Ok(found) if found.file_type().is_dir() && !self.is_new(found.path()) => {
                    walk.skip_current_dir();
                }
                Ok(_) => {}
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

    /// Whether a file or a folder is met for the first time, under whatever name.
    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.into()))
    }

    /// Adds a file with its side file. `folder` is the named folder in which it was found.
    pub(super) fn add_or_pass_over(
        &mut self,
        path: &Path,
        folder: Option<&Path>,
    ) -> Result<(), Error> {
        let reader = match Reader::open(path) {
            Err(Defect::Foreign) if folder.is_none() => return Err(Defect::Foreign.at(path)),
            Err(Defect::Foreign) => return Ok(()),
            Err(Defect::CutHeader(start)) if folder.is_some() && start.is_empty() => return Ok(()),
            reader => reader,
        };
        if !self.is_new(path) {
            return Ok(());
        }
        match reader.and_then(|reader| self.add(path, folder, reader)) {
            Ok(side) if side::has_lines(&side) => self.add_or_pass_over(&side, folder),
            Ok(_) => Ok(()),
            Err(mixed @ Defect::MixedLog(..)) => Err(mixed.at(path)),
            // It may hold the only evidence of a miscount.
            Err(defect @ Defect::Io(_)) if side::is_side_file(path) => Err(defect.at(path)),
            Err(defect) => {
                self.accounts.retain(|account| !account.files.is_empty());
                self.unreadable.push(defect.at(path));
                Ok(())
            }
        }
    }

    /// Adds a file to the account of its job, and returns the path of its side file.
    fn add(
        &mut self,
        path: &Path,
        folder: Option<&Path>,
        reader: Reader,
    ) -> Result<PathBuf, Defect> {
        let job = reader.header.job;
        let index = self.accounts.iter().position(|account| *account.job() == job);
        let index = index.unwrap_or_else(|| {
            self.accounts.push(Account::new(Workload::new(job)));
            self.accounts.len() - 1
        });
        let account = &mut self.accounts[index];
        let damaged_lines = account.add_file(path, reader)?;
        if damaged_lines > 0 {
            self.damaged.push((path.to_owned(), damaged_lines));
        }
        if account.folder.is_none() {
            account.folder = folder.map(Path::to_owned);
        }
        Ok(side::beside(path, &account.header(None)))
    }
}
