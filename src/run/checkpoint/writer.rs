//! Appends to a checkpoint, and puts back whatever is taken from it meanwhile.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::defect::Defect;
use super::disk;
use super::header::Header;
use super::line::Lines;
use super::lock::Lock;
use super::reader::{Contents, Reader};
use crate::error::Error;
use crate::run::Notice;
use crate::run::entry::Entry;
use crate::run::ledger::two_subtotals;
use crate::run::session::Store;

/// The most work that a power cut can lose, besides the pieces in hand.
const BETWEEN_SYNCS: Duration = Duration::from_secs(3);

/// The file that was at a checkpoint's path when it was opened.
struct OpenFile {
    handle: Handle,
    header: Header,
    lines: Lines,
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
            Err(Defect::Unbegun(start)) => {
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
            disk::sync_new(&file, path)?;
        }
        let file = OpenFile {
            length: file.metadata()?.len(),
            handle: Handle::from_file(file)?,
            lines: Lines::under(&header),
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
        if std::mem::take(&mut self.unsynced) { self.handle.as_file().sync_data() } else { Ok(()) }
    }
}

/// A checkpoint that this process alone may write.
pub struct Writer {
    /// Why it could not be locked, on a file system without locks.
    pub unlocked: Option<io::Error>,
    _lock: Option<Lock>,
    /// As it was given, for messages.
    name: PathBuf,
    path: PathBuf,
    file: OpenFile,
    /// How many of the session's entries the file has been given.
    written: usize,
    last_sync: Instant,
}

impl Writer {
    /// Opens or creates a checkpoint, and returns what it holds.
    pub fn open(name: &Path, wanted: &Header) -> Result<(Self, Contents), Defect> {
        if name.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Defect::Foreign);
        }
        let (_lock, unlocked) = match Lock::take(name) {
            Ok(lock) => (Some(lock), None),
            Err(Defect::Io(cause)) => (None, Some(cause)),
            Err(defect) => return Err(defect),
        };
        let path = std::path::absolute(name)?;
        let (file, contents) = OpenFile::new(&path, wanted)?;
        let (written, last_sync) = (contents.entries.len(), Instant::now());
        Ok((
            Writer { unlocked, _lock, name: name.into(), path, file, written, last_sync },
            contents,
        ))
    }

    /// Reads whatever is at the path now, and appends the entries that it lacks.
    fn mend(&mut self, entries: &[Entry]) -> Result<Option<Notice>, Error> {
        let reopened = OpenFile::new(&self.path, &self.file.header);
        let (file, found) = reopened.map_err(|defect| self.changed(defect))?;
        // What was written through the old handle may not be on the disk yet.
        self.file = OpenFile { unsynced: true, ..file };
        let found = found.entries.iter().map(|entry| (entry.record.piece, entry.record.subtotal));
        let (found, mut pieces) = (HashMap::<_, _>::from_iter(found), 0);
        for (place, entry) in entries.iter().enumerate() {
            match found.get(&entry.record.piece) {
                Some(&subtotal) if subtotal == entry.record.subtotal => {}
                Some(&other) => {
                    return Err(self.changed(Defect::Miscount(two_subtotals(other, entry.record))));
                }
                None => {
                    self.file.append(entry).map_err(|cause| self.unwritable(&cause))?;
                    pieces += usize::from(place < self.written);
                }
            }
        }
        self.written = entries.len();
        self.file.sync().map_err(|cause| self.unwritable(&cause))?;
        Ok((pieces > 0).then(|| Notice::Mended { path: self.name.clone(), pieces }))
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
    fn update(&mut self, entries: &[Entry]) -> Result<Option<Notice>, Error> {
        let (new, is_due) = (&entries[self.written..], self.last_sync.elapsed() >= BETWEEN_SYNCS);
        if new.is_empty() && !is_due {
            return Ok(None);
        }
        if !self.file.has_its_length() || is_due && !self.file.is_at(&self.path) {
            return self.mend(entries);
        }
        for entry in new {
            self.file.append(entry).map_err(|cause| self.unwritable(&cause))?;
            self.written += 1;
        }
        if is_due {
            self.file.sync().map_err(|cause| self.unwritable(&cause))?;
            self.last_sync = Instant::now();
        }
        Ok(None)
    }

    /// Only reading the file back shows an edit that kept its length.
    fn finish(&mut self, entries: &[Entry]) -> Result<Option<Notice>, Error> {
        self.mend(entries)
    }
}
