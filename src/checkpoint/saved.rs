//! The files of the runs that were saved by default.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::collection::Collection;
use super::defect::Defect;
use super::entry::Entry;
use super::header::Header;
use super::lock::Lock;
use super::reader::Reader;
use super::side;
use crate::error::Error;
use crate::run::Job;

/// What follows the name of a saved run that has failed a check.
const SET_ASIDE: &str = ".failed";

/// The runs that [`Saving`](super::Saving) has left in its folders.
pub struct SavedRuns {
    /// The folders up to the first that can be written. Later folders play no part.
    folders: Vec<PathBuf>,
}

/// What [`SavedRuns::forget`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Forgotten {
    /// The files that it deleted.
    pub deleted: Vec<PathBuf>,
    /// The files that it left alone, since a process is writing them.
    pub running: Vec<PathBuf>,
    /// Why other files could not be deleted.
    pub failures: Vec<Error>,
}

impl SavedRuns {
    /// Looks in the first of the folders that can be written, and in any before it. It creates nothing.
    pub fn in_folders(folders: &[PathBuf]) -> Self {
        let usable = folders.iter().position(|folder| can_be_written(folder));
        SavedRuns { folders: folders[..usable.map_or(folders.len(), |index| index + 1)].into() }
    }

    /// Reads all the saved runs, but not those that were set aside.
    pub fn read(&self) -> Result<Collection, Error> {
        read(self.files().filter(|file| !file.is_set_aside).map(|file| file.path))
    }

    /// Deletes the saved runs of some sizes or of all, with any that were set aside.
    pub fn forget(&self, sizes: Option<&[u32]>) -> Forgotten {
        let mut forgotten = Forgotten::default();
        for SavedFile { path, size, .. } in self.files() {
            let is_wanted = sizes.is_none_or(|sizes| sizes.contains(&size));
            if !is_wanted || matches!(Reader::open(&path), Err(Defect::Foreign)) {
                continue;
            }
            match delete(&path) {
                Ok(()) => forgotten.deleted.push(path),
                Err(Defect::Locked(_)) => forgotten.running.push(path),
                Err(defect) => forgotten.failures.push(defect.at(&path)),
            }
        }
        forgotten
    }

    /// Reads the saved runs of one size whose jobs are `wanted`.
    pub(super) fn read_some(
        &self,
        size: u32,
        wanted: impl Fn(&Job) -> bool,
    ) -> Result<Collection, Error> {
        let files = self.files().filter(|file| file.size == size && !file.is_set_aside);
        let is_wanted = |path: &PathBuf| {
            Reader::open(path)
                .is_ok_and(|reader| reader.header.shards.is_none() && wanted(&reader.header.job))
        };
        read(files.map(|file| file.path).filter(is_wanted))
    }

    fn files(&self) -> impl Iterator<Item = SavedFile> {
        self.folders.iter().flat_map(|folder| {
            let paths = folder.read_dir().into_iter().flatten().flatten().map(|found| found.path());
            let mut files = Vec::from_iter(paths.filter_map(SavedFile::at));
            files.sort_by(|a, b| a.path.cmp(&b.path));
            files
        })
    }
}

/// Reads saved runs, which an equal command may delete at any moment.
fn read(paths: impl Iterator<Item = PathBuf>) -> Result<Collection, Error> {
    let mut collection = Collection::default();
    for path in paths {
        // In a folder, a file that has gone or is no checkpoint is passed over.
        collection.add_or_pass_over(&path, path.parent())?;
    }
    collection.settle();
    Ok(collection)
}

/// A file with the name of a saved run, which is `nqueens-SIZE-CHECKSUM-NUMBER.txt`.
struct SavedFile {
    path: PathBuf,
    size: u32,
    is_set_aside: bool,
}

impl SavedFile {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let is_set_aside = name.ends_with(SET_ASIDE);
        let stem = name.trim_end_matches(SET_ASIDE).strip_suffix(".txt")?;
        let ["nqueens", size, checksum, number] = Vec::from_iter(stem.split('-'))[..] else {
            return None;
        };
        u32::from_str_radix(checksum, 16).ok().filter(|_| checksum.len() == 8)?;
        number.parse::<u32>().ok()?;
        let size = size.parse().ok()?;
        path.is_file().then_some(SavedFile { path, size, is_set_aside })
    }
}

/// The names that are free for a new saved run in a folder.
pub(super) fn free_names(folder: &Path, header: &Header) -> impl Iterator<Item = PathBuf> {
    let stem = format!("nqueens-{}-{:08x}", header.job.problem.board.size(), header.seed());
    let names = (1..).map(move |number| folder.join(format!("{stem}-{number}.txt")));
    names.filter(|path| path.symlink_metadata().is_err())
}

/// Makes a folder and its parents. New ones are private, as the XDG specification asks.
pub(super) fn make_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Whether a folder, or the one in which it would be made, takes a new file and has room.
fn can_be_written(folder: &Path) -> bool {
    let Ok(folder) = std::path::absolute(folder) else { return false };
    let existing = folder.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
    let trial = existing.map(|folder| tempfile::tempfile_in(folder)?.write_all(b"\n"));
    matches!(trial, Some(Ok(())))
}

/// Deletes a saved run and its side file, unless a process is writing it.
pub(super) fn delete(path: &Path) -> Result<(), Defect> {
    let _lock = lock_if_possible(path)?;
    remove(path)
}

/// As [`delete`], but only if every line `is_kept` elsewhere. The file's run may have added lines
/// since the caller read it.
pub(super) fn delete_if(path: &Path, is_kept: impl Fn(&Entry) -> bool) -> Result<(), Defect> {
    let _lock = lock_if_possible(path)?;
    let mut all_are_kept = true;
    Reader::open(path)?.read(|entry| all_are_kept &= is_kept(&entry))?;
    if all_are_kept { remove(path) } else { Ok(()) }
}

fn remove(path: &Path) -> Result<(), Defect> {
    if let Ok(reader) = Reader::open(path) {
        // Only a run that was audited has one.
        let _ = fs::remove_file(side::beside(path, &reader.header));
    }
    Ok(fs::remove_file(path)?)
}

/// Renames a saved run so that no count resumes it, and returns its new path.
pub(super) fn set_aside(path: &Path) -> Result<PathBuf, Defect> {
    let _lock = lock_if_possible(path)?;
    let mut new = path.to_owned().into_os_string();
    new.push(SET_ASIDE);
    let new = PathBuf::from(new);
    let header = Reader::open(path)?.header;
    fs::rename(path, &new)?;
    let _ = fs::rename(side::beside(path, &header), side::beside(&new, &header));
    Ok(new)
}

fn lock_if_possible(path: &Path) -> Result<Option<Lock>, Defect> {
    match Lock::take(path) {
        Err(in_use @ Defect::Locked(_)) => Err(in_use),
        lock => Ok(lock.ok()),
    }
}
