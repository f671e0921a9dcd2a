//! Checkpoints that nobody asked for, which keep a long count until its answer has been delivered.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::defect::Defect;
use super::header::Header;
use super::lock::Lock;
use super::reader::Reader;
use super::single;
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Count, Entry, Notice, Observer, Outcome, Session, Store};

/// So many equal counts can be saved in one folder. Trying each name is quicker than listing a
/// large folder.
const NAMES: u32 = 16;

/// Saves the counts of one question. A failure to save never ends a count.
pub struct Saving {
    /// To be tried in turn.
    folders: Vec<PathBuf>,
    /// How many of them have failed.
    failed: usize,
    resumes: bool,
    due: Instant,
    /// That of the running count.
    writer: Option<Writer>,
    /// The counts that have no file. Unless the running one has a writer, it is the last.
    waiting: Vec<(Header, Vec<Entry>)>,
    files: Vec<PathBuf>,
}

impl Saving {
    /// It uses the first of the `folders` that works, and writes nothing until `delay` has passed.
    /// Unless it `resumes`, earlier files are left alone.
    pub fn new(folders: Vec<PathBuf>, delay: Duration, resumes: bool) -> Self {
        let (due, waiting, files) = (Instant::now() + delay, Vec::new(), Vec::new());
        Saving { folders, failed: 0, resumes, due, writer: None, waiting, files }
    }

    /// The file that was last begun or resumed.
    pub fn file(&self) -> Option<&Path> {
        self.files.last().map(PathBuf::as_path)
    }

    /// Deletes the files, once the answer is safe.
    pub fn discard(self) {
        for path in &self.files {
            // An equal command may have taken one over, and will delete it in its turn.
            let lock = Lock::take(path);
            if !matches!(lock, Err(Defect::Locked(_))) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// As [`Count::run_observed`], but the pieces are kept even if the count names no checkpoint.
    pub fn run(&mut self, count: &Count, observer: &mut dyn Observer) -> Result<Outcome, Error> {
        match &count.checkpoint {
            Some(path) => return single::run(count, path, observer),
            None if count.shards.is_some() => return Err(Error::ShardHasNoCount),
            None => {}
        }
        let mut session = Session::begin(count, observer)?;
        let header = Header::new(&session.workload, None);
        match self.resumes.then(|| self.reopen(&header, observer)).flatten() {
            Some((path, writer)) => {
                session = single::after(session, &path, writer.entries.clone())?;
                observer.notice(Notice::Saved(path));
                self.writer = Some(writer);
            }
            None => self.waiting.push((header, Vec::new())),
        }
        let outcome = session.run(&count.resources, self, observer);
        self.writer = None;
        outcome
    }

    /// Opens the longest file of this job that no process is writing. The others go with it.
    fn reopen(
        &mut self,
        header: &Header,
        observer: &mut dyn Observer,
    ) -> Option<(PathBuf, Writer)> {
        let is_ours = |path: &PathBuf| {
            Reader::open(path).is_ok_and(|file| file.header.check_is(header).is_ok())
                && Lock::check_free(path).is_ok()
        };
        let paths = self.folders.iter().flat_map(|folder| names(folder, header));
        let mut paths = Vec::from_iter(paths.filter(is_ours));
        paths.sort_by_cached_key(|path| Reverse(path.metadata().map_or(0, |file| file.len())));
        let open =
            |path: &PathBuf| Some((path.clone(), Writer::open(path, header, observer).ok()?));
        let (path, writer) = paths.iter().find_map(open)?;
        self.files.extend(paths.into_iter().chain([path.clone()]));
        Some((path, writer))
    }

    /// Gives each waiting count a file, in the first folder that takes it.
    fn save_waiting(&mut self, observer: &mut dyn Observer) {
        let needs_writer = self.writer.is_none();
        while let (Some((header, entries)), Some(folder)) =
            (self.waiting.first(), self.folders.get(self.failed))
        {
            match create(folder, header, entries, observer) {
                Ok((path, writer)) => {
                    self.waiting.remove(0);
                    self.files.push(path);
                    if needs_writer && self.waiting.is_empty() {
                        self.writer = Some(writer);
                    }
                }
                Err(cause) => {
                    self.failed += 1;
                    let next = self.folders.get(self.failed).cloned();
                    observer.notice(Notice::CannotSave(cause, next));
                }
            }
        }
    }

    /// If the writer fails, its count waits for another file.
    fn write(&mut self, write: impl FnOnce(&mut Writer) -> Result<(), Error>) {
        if let Some(failed) = self.writer.take_if(|writer| write(writer).is_err()) {
            self.waiting.push((failed.header().clone(), failed.entries));
        }
    }
}

impl Store for Saving {
    fn update(&mut self, new: Option<Entry>, observer: &mut dyn Observer) -> Result<(), Error> {
        match (&self.writer, self.waiting.last_mut()) {
            (None, Some((_, entries))) => entries.extend(new),
            _ => self.write(|writer| writer.update(new, observer)),
        }
        if Instant::now() >= self.due {
            self.save_waiting(observer);
        }
        Ok(())
    }

    fn finish(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        self.write(|writer| writer.finish(observer));
        self.update(None, observer)
    }
}

fn names(folder: &Path, header: &Header) -> impl Iterator<Item = PathBuf> {
    let stem = format!("nqueens-{}-{:08x}", header.job.problem.board.size(), header.seed());
    (1..=NAMES).map(move |number| folder.join(format!("{stem}-{number}.txt")))
}

fn create(
    folder: &Path,
    header: &Header,
    entries: &[Entry],
    observer: &mut dyn Observer,
) -> Result<(PathBuf, Writer), Error> {
    fs::create_dir_all(folder).map_err(|cause| Defect::Io(cause).at(folder))?;
    for path in names(folder, header).filter(|path| !path.exists()) {
        let written = match Writer::open(&path, header, observer) {
            Ok(mut writer) => {
                writer.entries.extend_from_slice(entries);
                writer.finish(observer).map(|()| writer)
            }
            Err(Defect::Locked(_)) => continue,
            Err(defect) => Err(defect.at(&path)),
        };
        if written.is_err() {
            let _ = fs::remove_file(&path);
        }
        return written.map(|writer| (path, writer));
    }
    Err(Defect::Crowded.at(folder))
}
