//! Appends to a checkpoint, and puts back whatever is taken from it meanwhile.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::defect::Defect;
use super::disk;
use super::header::Header;
use super::line::{self, LineFormat};
use super::lock::Lock;
use super::reader::{Contents, Reader};
use crate::error::Error;
use crate::run::{Entry, Notice, Observer, Store};

/// The most work that a power cut can lose, besides the pieces in hand.
const BETWEEN_SYNCS: Duration = Duration::from_secs(3);

/// The file that was at a checkpoint's path when it was opened.
struct OpenFile {
    handle: Handle,
    header: Header,
    lines: LineFormat,
    /// Its length, unless something else has changed it.
    length: u64,
    torn: bool,
    unsynced: bool,
}

impl OpenFile {
    /// Gives the file its header if it has none.
    fn new(path: &Path, wanted: &Header) -> Result<(Self, Contents), Defect> {
        let append = || File::options().read(true).append(true).create(true).open(path);
        let (header, contents, lacking) = match Reader::open(path) {
            Ok(reader) => {
                reader.header.check_is(wanted)?;
                (reader.header.clone(), reader.contents()?, String::new())
            }
            Err(Defect::Io(cause)) if cause.kind() == io::ErrorKind::NotFound => {
                (wanted.clone(), Contents::default(), wanted.line())
            }
            Err(Defect::CutHeader(start)) => {
                let mut versions = wanted.in_each_version();
                let header = versions.find(|header| header.line().as_bytes().starts_with(&start));
                let header = header.ok_or(Defect::Foreign)?;
                let rest = header.line().split_off(start.len());
                (header, Contents::default(), rest)
            }
            Err(defect) => return Err(defect),
        };
        // A file that may not be written may not be replaced either.
        append()?;
        disk::make_utf8(path)?;
        let mut file = append()?;
        if !lacking.is_empty() {
            file.write_all(lacking.as_bytes())?;
            disk::sync(&file)?;
            disk::sync_name(path);
        }
        let file = OpenFile {
            length: file.metadata()?.len(),
            handle: Handle::from_file(file)?,
            lines: LineFormat::under(&header),
            header,
            torn: contents.torn,
            unsynced: false,
        };
        Ok((file, contents))
    }

    /// Hands the line to the system at once, so that it outlives a killed process.
    fn append(&mut self, entry: &Entry) -> io::Result<()> {
        let mut line = self.lines.spell(entry);
        if std::mem::take(&mut self.torn) {
            line.insert(0, '\n');
        }
        self.handle.as_file().write_all(line.as_bytes())?;
        self.length += line.len() as u64;
        self.unsynced = true;
        Ok(())
    }

    fn has_its_length(&self) -> bool {
        self.handle.as_file().metadata().is_ok_and(|metadata| metadata.len() == self.length)
    }

    fn is_at(&self, path: &Path) -> bool {
        path.is_file() && Handle::from_path(path).is_ok_and(|handle| handle == self.handle)
    }

    fn sync(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.unsynced) {
            disk::sync(self.handle.as_file())?;
        }
        Ok(())
    }
}

/// A checkpoint that this process alone may write.
pub struct Writer {
    /// All that the file should hold.
    pub entries: Vec<Entry>,
    /// How many of them it has been given.
    written: usize,
    /// Whether it could not be made whole at the end of a run.
    has_failed: bool,
    _lock: Option<Lock>,
    /// As it was given, for messages.
    name: PathBuf,
    path: PathBuf,
    file: OpenFile,
    last_sync: Instant,
}

impl Writer {
    /// Opens or creates a checkpoint.
    pub fn open(name: &Path, wanted: &Header, observer: &mut dyn Observer) -> Result<Self, Defect> {
        if name.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Defect::Foreign);
        }
        let (_lock, unlocked) = match Lock::take(name) {
            Ok(lock) => (Some(lock), None),
            Err(Defect::Io(cause)) => (None, Some(cause)),
            Err(defect) => return Err(defect),
        };
        let path = std::path::absolute(name)?;
        let (file, Contents { entries, .. }) = OpenFile::new(&path, wanted)?;
        if let Some(cause) = unlocked {
            observer.notice(Notice::Unlocked(name.into(), cause));
        }
        if !disk::sync(file.handle.as_file())? {
            observer.notice(Notice::Unsynced(name.into()));
        }
        let (written, name, last_sync) = (entries.len(), name.into(), Instant::now());
        Ok(Writer { entries, written, has_failed: false, _lock, name, path, file, last_sync })
    }

    pub fn header(&self) -> &Header {
        &self.file.header
    }

    /// If the file has failed, lets the observer keep its pieces elsewhere.
    pub fn hand_over_unsaved(self, observer: &mut dyn Observer) {
        if self.has_failed && !self.entries.is_empty() {
            let text = line::whole_text(self.header(), &self.entries);
            observer.notice(Notice::Unsaved(text, self.entries.len()));
        }
    }

    /// Reads whatever is at the path now, and appends the entries that it lacks.
    fn mend(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        let reopened = OpenFile::new(&self.path, &self.file.header);
        let (file, found) = reopened.map_err(|defect| self.changed(defect))?;
        // What was written through the old handle may not be on the disk yet.
        self.file = OpenFile { unsynced: true, ..file };
        if let Some(piece) = self.contradicted_by(&found.entries) {
            return Err(self.changed(Defect::Contradicts(piece)));
        }
        let found = HashSet::<_>::from_iter(found.entries.iter().map(Entry::key));
        let mut pieces = 0;
        for (index, entry) in self.entries.iter().enumerate() {
            if !found.contains(&entry.key()) {
                self.file.append(entry).map_err(|cause| self.unwritable(&cause))?;
                pieces += usize::from(index < self.written);
            }
        }
        self.written = self.entries.len();
        self.file.sync().map_err(|cause| self.unwritable(&cause))?;
        if pieces > 0 {
            observer.notice(Notice::Mended(self.name.clone(), pieces));
        }
        Ok(())
    }

    /// One of its pieces for which `found` has a subtotal that it does not know.
    fn contradicted_by(&self, found: &[Entry]) -> Option<usize> {
        let pair = |entry: &Entry| (entry.piece, entry.subtotal);
        let known = BTreeSet::from_iter(self.entries.iter().map(pair));
        let has_piece = |piece| known.range((piece, 0)..(piece + 1, 0)).next().is_some();
        let unknown = found.iter().map(pair).filter(|pair| !known.contains(pair));
        unknown.map(|(piece, _)| piece).find(|&piece| has_piece(piece))
    }

    fn changed(&self, defect: Defect) -> Error {
        Defect::Changed(Box::new(defect)).at(&self.name)
    }

    fn unwritable(&self, cause: &io::Error) -> Error {
        let message = format!("cannot write the checkpoint {:?}: {cause}", self.name);
        Error::Checkpoint { path: self.name.clone(), message }
    }
}

impl Store for Writer {
    fn update(&mut self, new: Option<Entry>, observer: &mut dyn Observer) -> Result<(), Error> {
        self.entries.extend(new);
        let is_due = self.last_sync.elapsed() >= BETWEEN_SYNCS;
        if self.written == self.entries.len() && !is_due {
            return Ok(());
        }
        if !self.file.has_its_length() || is_due && !self.file.is_at(&self.path) {
            return self.mend(observer);
        }
        for entry in &self.entries[self.written..] {
            self.file.append(entry).map_err(|cause| self.unwritable(&cause))?;
            self.written += 1;
        }
        if is_due {
            self.file.sync().map_err(|cause| self.unwritable(&cause))?;
            self.last_sync = Instant::now();
        }
        Ok(())
    }

    /// Only reading the file back shows an edit that kept its length.
    fn finish(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        self.mend(observer).inspect_err(|_| self.has_failed = true)
    }
}
