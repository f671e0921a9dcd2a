//! Checkpoints that nobody asked for, which keep a long count until its answer has been delivered.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::account::Account;
use super::defect::Defect;
use super::destination::Destination;
use super::entry::Entry;
use super::header::Header;
use super::lock::Lock;
use super::saved::{self, SavedRuns};
use super::writer::Writer;
use super::{join, side};
use crate::error::Error;
use crate::run::{Count, Notice, Observer, Outcome};

/// Saves the counts of one question. A failure to save never ends a count.
pub struct Saving {
    /// The folders to try in turn.
    folders: Vec<PathBuf>,
    /// How many of the folders have failed.
    failed: usize,
    resumes: bool,
    /// When new files may be written.
    due: Instant,
    /// The writer of the running count, once that has a file.
    writer: Option<Writer>,
    /// The counts that finished before a file was due.
    waiting: Vec<(Header, Vec<Entry>)>,
    /// The files that go with the answer. The last is the one that was last begun or resumed.
    files: Vec<PathBuf>,
}

impl Saving {
    /// Uses the first of the `folders` that works, and begins no file until `delay` has passed.
    /// Unless it `resumes`, what earlier runs saved is left for later ones.
    pub fn new(folders: Vec<PathBuf>, delay: Duration, resumes: bool) -> Self {
        Saving {
            folders,
            failed: 0,
            resumes,
            due: Instant::now() + delay,
            writer: None,
            waiting: Vec::new(),
            files: Vec::new(),
        }
    }

    /// The file that was last begun or resumed.
    pub fn file(&self) -> Option<&Path> {
        self.files.last().map(PathBuf::as_path)
    }

    /// Deletes the files, once the answer is safe.
    pub fn discard(self) {
        for path in &self.files {
            // An equal command may have taken one over, and will delete it in its turn.
            let _ = saved::delete(path);
        }
    }

    /// Renames the files so that no later count resumes them, as when their answer fails a check of
    /// your own. Returns their new paths.
    pub fn set_aside(&mut self) -> Vec<PathBuf> {
        self.waiting.clear();
        self.files.drain(..).filter_map(|path| saved::set_aside(&path).ok()).collect()
    }

    /// As [`Count::run_observed`], but the pieces are kept even if the count names no checkpoint.
    /// If the count ends with [`Error::Miscount`], its file is set aside.
    pub fn run(&mut self, count: &Count, observer: &mut dyn Observer) -> Result<Outcome, Error> {
        match &count.checkpoint {
            Some(path) => return join::run_with_file(count, path, observer),
            None if count.shards.is_some() => return Err(Error::ShardHasNoCount),
            None => count.check()?,
        }
        let earlier_files = self.files.len();
        // A run that was saved on the board as it was asked goes on with that.
        let image = count.on_fastest_image();
        let mut found = self.read(count, observer)?;
        let counted = if found.is_empty() { &image } else { count };
        if counted.problem != count.problem {
            found = self.read(counted, observer)?;
        }
        let needless = Vec::from_iter(found.iter().flat_map(saved_files));
        let mut account = join::choose(counted, found, observer)?;
        self.files.extend(saved_files(&account));
        self.writer = gather(&account, observer);
        let resumed = self.writer.as_ref().map(Writer::name).or(account.files().next());
        if let Some(path) = resumed.map(Path::to_owned) {
            self.files.push(path.clone());
            observer.notice(Notice::Saved(path));
        }
        let outcome = join::count_and_answer(counted, &mut account, self, observer);
        let has_file = self.writer.take().is_some() || account.files().len() > 0;
        match &outcome {
            Ok(_) => {
                // Tries by other methods go with the answer too.
                self.files.splice(..0, needless);
                if !has_file {
                    self.waiting.push((account.header(None), account.entries));
                }
            }
            Err(Error::Miscount(why)) => {
                let files = self.files.split_off(earlier_files);
                let set_aside = files.iter().filter_map(|path| saved::set_aside(path).ok());
                if let Some(path) = Vec::from_iter(set_aside).last() {
                    return Err(Error::Miscount(format!(
                        "{why}; the saved run is set aside as {path:?}, so the next count starts afresh"
                    )));
                }
            }
            Err(_) => {}
        }
        outcome.map(|outcome| outcome.answering(count.problem))
    }

    /// The saved runs of this question that are worth going on with.
    fn read(&self, count: &Count, observer: &mut dyn Observer) -> Result<Vec<Account>, Error> {
        let size = count.problem.board.size();
        let saved = SavedRuns::in_folders(&self.folders);
        let collection = saved.read_some(size, |job| count.can_continue(job))?;
        let mut found = Vec::new();
        for account in collection.accounts {
            let share = account.share_done();
            let core_seconds_left = account.busy().as_secs_f64() * (1.0 - share) / share;
            if account.entries.is_empty() {
                saved_files(&account).for_each(|path| drop(saved::delete_if(&path, |_| false)));
            } else if !self.resumes {
                // This keeps the files of stopped runs from piling up.
                if account.files().len() > 1 {
                    gather(&account, observer);
                }
            } else if count.is_worth_continuing(account.job(), core_seconds_left) {
                found.push(account);
            } else {
                observer.notice(Notice::TooSlowToResume(account.files[0].path.clone()));
            }
        }
        if !found.is_empty() {
            for (path, lines) in collection.damaged {
                observer.notice(Notice::DamagedLines(path, lines));
            }
        }
        Ok(found)
    }

    /// Writes a count to a new file, in the first folder that takes it.
    fn create(
        &mut self,
        header: &Header,
        entries: &[Entry],
        observer: &mut dyn Observer,
    ) -> Option<Writer> {
        while let Some(folder) = self.folders.get(self.failed) {
            match create_in(folder, header, entries, observer) {
                Ok(writer) => {
                    self.files.push(writer.name().into());
                    observer.notice(Notice::BeganSaving(writer.name().into()));
                    return Some(writer);
                }
                Err(cause) => self.pass_over_folder(cause, observer),
            }
        }
        None
    }

    fn pass_over_folder(&mut self, cause: Error, observer: &mut dyn Observer) {
        self.failed += 1;
        observer.notice(Notice::CannotSave(cause, self.folders.get(self.failed).cloned()));
    }

    /// Once it is due, gives a file to each count that has pieces and no file.
    fn create_what_is_due(&mut self, account: &Account, observer: &mut dyn Observer) {
        if Instant::now() < self.due {
            return;
        }
        for (header, entries) in std::mem::take(&mut self.waiting) {
            let running = self.files.pop_if(|_| self.writer.is_some());
            if !entries.is_empty() {
                self.create(&header, &entries, observer);
            }
            self.files.extend(running);
        }
        if self.writer.is_none() && !account.entries.is_empty() {
            self.writer = self.create(&account.header(None), &account.entries, observer);
        }
    }

    /// Drops a writer that has failed, so that its count gets a new file in the next folder.
    fn heed(&mut self, written: Option<Result<(), Error>>, observer: &mut dyn Observer) {
        if let Some(Err(cause)) = written {
            self.writer = None;
            self.due = Instant::now();
            self.pass_over_folder(cause, observer);
        }
    }
}

impl Destination for Saving {
    fn open(&mut self, _: &mut Account, _: &mut dyn Observer) -> Result<Option<u32>, Error> {
        Ok(None)
    }

    fn update(
        &mut self,
        new: Option<&Entry>,
        account: &Account,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let all = account.entries.iter();
        let written = self.writer.as_mut().map(|writer| writer.update(new, all, observer));
        self.heed(written, observer);
        self.create_what_is_due(account, observer);
        Ok(())
    }

    fn finish(&mut self, account: &mut Account, observer: &mut dyn Observer) -> Result<(), Error> {
        let all = account.entries.iter();
        let written = self.writer.as_mut().map(|writer| writer.finish(all, observer));
        self.heed(written, observer);
        self.create_what_is_due(account, observer);
        // Somebody may have audited the file meanwhile.
        if let Some(writer) = &self.writer
            && side::has_lines(&side::beside(writer.name(), &account.header(None)))
        {
            account.catch_up_with(writer.name())?;
        }
        Ok(())
    }
}

/// An account's files, without their side files.
fn saved_files(account: &Account) -> impl Iterator<Item = PathBuf> {
    account.files().filter(|path| !side::is_side_file(path)).map(Path::to_owned)
}

/// Gathers all of an account's lines in one of its files that no process is writing, and deletes
/// the other such files. Returns the writer of that file.
fn gather(account: &Account, observer: &mut dyn Observer) -> Option<Writer> {
    let header = account.header(None);
    let is_free = |path: &PathBuf| path.is_file() && Lock::check_free(path).is_ok();
    let writer = saved_files(account).filter(is_free).find_map(|path| {
        let mut writer = Writer::open(&path, &header, observer).ok()?;
        writer.complete(account.entries.iter()).ok().map(|_| writer)
    })?;
    for other in saved_files(account).filter(|path| path != writer.name()) {
        let _ = saved::delete_if(&other, |entry| account.has_copy_of(entry));
    }
    Some(writer)
}

fn create_in(
    folder: &Path,
    header: &Header,
    entries: &[Entry],
    observer: &mut dyn Observer,
) -> Result<Writer, Error> {
    saved::make_folder(folder).map_err(|cause| Defect::Io(cause).at(folder))?;
    for path in saved::free_names(folder, header) {
        let written = match Writer::open(&path, header, observer) {
            Ok(mut writer) => writer.complete(entries.iter()).map(|_| writer),
            Err(Defect::Locked(_)) => continue,
            Err(defect) => Err(defect.at(&path)),
        };
        if written.is_err() {
            let _ = fs::remove_file(&path);
        }
        return written;
    }
    unreachable!("names are endless")
}
