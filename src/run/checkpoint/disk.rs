//! Changes to files that must outlive a power cut.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use tempfile::NamedTempFile;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Syncs a new file, and its name.
pub fn sync_new(file: &File, path: &Path) -> io::Result<()> {
    file.sync_all()?;
    // Windows and some network file systems cannot sync a folder, which is no reason not to count.
    let _ = File::open(folder_of(&fs::canonicalize(path)?)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Replaces a UTF-16 file by its UTF-8 self, in one step, so that lines can be appended.
pub fn make_utf8(path: &Path) -> io::Result<()> {
    let (mut file, mut mark) = (File::open(path)?, Vec::new());
    (&mut file).take(2).read_to_end(&mut mark)?;
    if !matches!(mark[..], [0xff, 0xfe] | [0xfe, 0xff]) {
        return Ok(());
    }
    let path = fs::canonicalize(path)?;
    let mut copy = NamedTempFile::new_in(folder_of(&path))?;
    copy.as_file().set_permissions(file.metadata()?.permissions())?;
    io::copy(&mut DecodeReaderBytes::new(mark.chain(file)), &mut copy)?;
    copy.as_file().sync_all()?;
    sync_new(&copy.persist(&path)?, &path)
}
