//! The files that options such as `--svg` and `--output` name.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use nqueens::checkpoint::{self, OutputKind};

use super::stdout;
use crate::signals;

/// How often a wait for a stream looks for a signal. A run that was already stopped gives the
/// stream's reader this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// A file that is written once the work is done, but is tried before the work starts. It never
/// replaces a checkpoint.
pub struct OutputFile<'a>(&'a Path);

impl<'a> OutputFile<'a> {
    /// Tries the file, and leaves it as it was.
    pub fn check(path: &'a Path) -> Result<Self> {
        spare_checkpoint(path)?;
        check_writable(path)?;
        Ok(OutputFile(path))
    }

    /// Writes the file. If that fails, the contents go to a new file, which the error names.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0;
        let contents = contents.as_ref();
        let output_kind = OutputKind::of(path);
        let written = if output_kind.is_stream() {
            write_to_stream(path, contents)
        } else {
            spare_checkpoint(path).and_then(|()| Ok(checkpoint::write_whole(path, contents)?))
        };
        let Err(error) = written else { return Ok(()) };
        if output_kind == OutputKind::StandardOutput && stdout::is_closed_pipe(&error) {
            return Err(error);
        }
        let failure = match write_elsewhere(path, contents) {
            Some(other) => format!("cannot write {path:?}, so its contents are in {other:?}"),
            None => format!("cannot write {path:?}"),
        };
        if error.is::<signals::Interrupted>() {
            return Err(error.context(failure));
        }
        // As text, a named pipe whose reader has left is not taken for a closed standard output.
        Err(anyhow!("{failure}: {error}"))
    }
}

/// Tries whether a file can be written, and leaves it as it was. A file that is standard output
/// gets that stream to itself.
pub fn check_writable(path: &Path) -> Result<()> {
    let file_type = FileType::of(path);
    let tried = match OutputKind::of(path) {
        // Two outputs can share a terminal, or /dev/null.
        OutputKind::StandardOutput if file_type == FileType::Device => Ok(()),
        OutputKind::StandardOutput => {
            stdout::leave_to_file();
            Ok(())
        }
        OutputKind::StandardError => Ok(()),
        // The pipe's reader would take a trial for the whole output, and leave.
        OutputKind::OtherStream if file_type == FileType::Pipe => Ok(()),
        OutputKind::OtherStream => File::options().append(true).open(path).map(drop),
        OutputKind::File => try_file(path),
    };
    tried.with_context(|| format!("cannot write {path:?}"))
}

/// Calls `write`, whose output could be made again at no cost. If it waits for the reader of a
/// stream, a signal ends the process.
pub fn may_wait_for<T>(path: &Path, write: impl FnOnce() -> T) -> T {
    if OutputKind::of(path).is_stream() { signals::without_deferring(write) } else { write() }
}

#[derive(PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
enum FileType {
    Pipe,
    Device,
    Other,
}

impl FileType {
    #[cfg(unix)]
    fn of(path: &Path) -> Self {
        use std::os::unix::fs::FileTypeExt;

        match fs::metadata(path) {
            Ok(file) if file.file_type().is_fifo() => FileType::Pipe,
            Ok(file) if file.file_type().is_char_device() => FileType::Device,
            _ => FileType::Other,
        }
    }

    #[cfg(not(unix))]
    fn of(_: &Path) -> Self {
        FileType::Other
    }
}

fn try_file(path: &Path) -> io::Result<()> {
    match File::create_new(path) {
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().write(true).open(path).map(drop)
        }
        Err(error) => Err(error),
    }
}

fn spare_checkpoint(path: &Path) -> Result<()> {
    ensure!(
        OutputKind::of(path).is_stream() || !checkpoint::resembles_checkpoint(path),
        "{path:?} is a checkpoint, and is never overwritten; choose another name"
    );
    Ok(())
}

/// Writes on a thread of its own, since a stream can wait for ever and this thread must heed signals.
fn write_to_stream(path: &Path, contents: &[u8]) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let stream = path.to_owned();
    let contents = contents.to_vec();
    thread::Builder::new()
        .spawn(move || sender.send(checkpoint::write_whole(&stream, &contents)))?;
    let mut has_told = false;
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => signals::check()?,
            written => return Ok(written??),
        }
        if !has_told {
            say!("nqueens: waiting for a program to read {path:?}");
            has_told = true;
        }
    }
}

/// Writes what was meant for `path` to a new file, in the current folder or else the temporary one.
fn write_elsewhere(path: &Path, contents: &[u8]) -> Option<PathBuf> {
    let ending = path.extension().map_or("txt".into(), |ending| ending.to_string_lossy());
    let suffix = format!(".{ending}");
    let write_in = |folder: &Path| -> io::Result<PathBuf> {
        let mut file =
            tempfile::Builder::new().prefix("nqueens-").suffix(&suffix).tempfile_in(folder)?;
        file.write_all(contents)?;
        Ok(file.keep()?.1)
    };
    let here = env::current_dir().and_then(|folder| write_in(&folder));
    here.or_else(|_| write_in(&env::temp_dir())).ok()
}
