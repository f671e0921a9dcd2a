//! Where a run's lines go: into a checkpoint, or into a stream.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::account::Account;
use super::disk;
use super::entry::Entry;
use super::line::LineFormat;
use super::writer::Writer;
use crate::error::Error;
use crate::run::{Observer, Shards};

/// Keeps the lines that a run adds to an account.
pub trait Destination {
    /// Gets ready for new lines. Returns the index of their file, if that is one of the account's.
    fn open(
        &mut self,
        account: &mut Account,
        observer: &mut dyn Observer,
    ) -> Result<Option<u32>, Error>;

    /// Takes a new line, which the account has too. It is called many times a second with none.
    fn update(
        &mut self,
        new: Option<&Entry>,
        account: &Account,
        observer: &mut dyn Observer,
    ) -> Result<(), Error>;

    /// Makes sure that every line is kept. It is called with a settled account, however a pass ends.
    fn finish(&mut self, account: &mut Account, observer: &mut dyn Observer) -> Result<(), Error>;
}

/// A checkpoint or a side file. If it fails, its lines go to a new file that the error names.
pub struct FileDestination {
    path: PathBuf,
    /// The shards that its header names.
    shards: Option<Shards>,
    /// Once the file is open, its writer and its index in the account.
    open: Option<(Writer, u32)>,
}

impl FileDestination {
    pub fn new(path: PathBuf, shards: Option<Shards>) -> Self {
        FileDestination { path, shards, open: None }
    }

    /// Writes all that the account knows under a new name, in the current folder or else the
    /// temporary one, and adds to the error what became of it.
    fn rescue(&self, account: &Account, error: Error) -> Error {
        if account.entries.is_empty() {
            return error;
        }
        let text = account.as_text(self.shards.clone(), true);
        let write_in = |folder: &Path| -> io::Result<PathBuf> {
            let mut names = tempfile::Builder::new();
            let names = names.prefix("nqueens-").suffix(".txt");
            let mut file = names.make_in(folder, |path| File::create_new(path))?;
            file.write_all(text.as_bytes())?;
            disk::sync(file.as_file())?;
            Ok(file.keep()?.1)
        };
        let bare_name = |path: PathBuf| PathBuf::from(path.file_name().unwrap_or_default());
        let here = write_in(Path::new(".")).map(bare_name);
        let message = match here.or_else(|_| write_in(&std::env::temp_dir())) {
            Ok(path) => format!(
                "{error}; its pieces are in a new file, so `nqueens resume {}` goes on",
                path.display()
            ),
            Err(cause) => format!("{error}; its pieces cannot go to a new file either: {cause}"),
        };
        Error::Checkpoint { path: self.path.clone(), message }
    }
}

fn lines_in(account: &Account, file: u32) -> impl Iterator<Item = &Entry> {
    account.entries.iter().filter(move |entry| entry.file == Some(file))
}

impl Destination for FileDestination {
    fn open(
        &mut self,
        account: &mut Account,
        observer: &mut dyn Observer,
    ) -> Result<Option<u32>, Error> {
        let header = account.header(self.shards.clone());
        let writer = Writer::open(&self.path, &header, observer);
        let writer = writer.map_err(|defect| defect.at(&self.path))?;
        // Another process may have added lines before this one had the lock.
        let file = account.catch_up_with(&self.path)?;
        self.open = Some((writer, file));
        Ok(Some(file))
    }

    fn update(
        &mut self,
        new: Option<&Entry>,
        account: &Account,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let (writer, file) = self.open.as_mut().expect("it has been opened");
        writer.update(new, lines_in(account, *file), observer)
    }

    fn finish(&mut self, account: &mut Account, observer: &mut dyn Observer) -> Result<(), Error> {
        let (writer, file) = self.open.as_mut().expect("it has been opened");
        if let Err(error) = writer.finish(lines_in(account, *file), observer) {
            return Err(self.rescue(account, error));
        }
        // An audit may have found a miscount meanwhile.
        account.catch_up_with(&self.path).map(drop)
    }
}

/// A stream, which gets a header and then each line as its piece ends.
pub struct StreamDestination<'a> {
    stream: &'a mut dyn Write,
    shards: Option<Shards>,
    /// The format of the lines, once the header is written.
    format: Option<LineFormat>,
}

impl<'a> StreamDestination<'a> {
    pub fn new(stream: &'a mut dyn Write, shards: Option<Shards>) -> Self {
        StreamDestination { stream, shards, format: None }
    }

    /// Writes a line in one piece, so that the lines of several shards do not cut each other.
    fn send(&mut self, line: &str) -> Result<(), Error> {
        let sent = self.stream.write_all(line.as_bytes()).and_then(|()| self.stream.flush());
        sent.map_err(|cause| Error::Checkpoint {
            path: "-".into(),
            message: format!("a line of the checkpoint is lost: {cause}"),
        })
    }
}

impl Destination for StreamDestination<'_> {
    fn open(&mut self, account: &mut Account, _: &mut dyn Observer) -> Result<Option<u32>, Error> {
        let header = account.header(self.shards.clone());
        self.format = Some(LineFormat::under(&header));
        self.send(&header.line()).map(|()| None)
    }

    fn update(
        &mut self,
        new: Option<&Entry>,
        _: &Account,
        _: &mut dyn Observer,
    ) -> Result<(), Error> {
        let format = self.format.as_ref().expect("it has been opened");
        match new.map(|entry| format.spell(entry)) {
            Some(line) => self.send(&line),
            None => Ok(()),
        }
    }

    fn finish(&mut self, _: &mut Account, _: &mut dyn Observer) -> Result<(), Error> {
        Ok(())
    }
}
