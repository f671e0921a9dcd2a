//! Changes to files that must outlive a power cut.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use same_file::Handle;

/// macOS alone has this besides EOPNOTSUPP, and the standard library gives it no kind.
const APPLE_ENOTSUP: i32 = 45;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns whether the file system can sync at all.
pub fn sync(file: &File) -> io::Result<bool> {
    match file.sync_data() {
        Ok(()) => Ok(true),
        Err(error) if is_unsupported(&error) => Ok(false),
        Err(error) => Err(error),
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP)
}

/// Syncs a new file's name. Windows and some network file systems cannot, which is no reason to fail.
pub fn sync_name(path: &Path) {
    let _ = fs::canonicalize(path).and_then(|path| File::open(folder_of(&path))?.sync_all());
}

/// Writes a file in one step, or leaves it as it was. A pipe, a device and the process's own output
/// cannot be replaced, so they are written in place.
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    let is_own_output = || {
        let mut own = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        Handle::from_path(path).is_ok_and(|file| own.any(|own| own == file))
    };
    if earlier.as_ref().is_some_and(|file| !file.is_file() || is_own_output()) {
        return fs::write(path, contents);
    }
    // A link stays a link. Made like any other file, a new one gets the usual permissions.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut new =
        tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
    if let Some(earlier) = earlier {
        // Some file systems have no permissions to set.
        let _ = new.as_file().set_permissions(earlier.permissions());
    }
    new.as_file_mut().write_all(contents)?;
    sync(new.as_file())?;
    new.persist(&path)?;
    sync_name(&path);
    Ok(())
}

/// Replaces a UTF-16 file by its UTF-8 self, so that lines can be appended.
pub fn make_utf8(path: &Path) -> io::Result<()> {
    let (mut file, mut mark, mut text) = (File::open(path)?, Vec::new(), Vec::new());
    (&mut file).take(2).read_to_end(&mut mark)?;
    if !matches!(mark[..], [0xff, 0xfe] | [0xfe, 0xff]) {
        return Ok(());
    }
    DecodeReaderBytes::new(mark.chain(file)).read_to_end(&mut text)?;
    write_whole(path, &text)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_sync_that_is_not_supported_is_no_failure() {
        let [eopnotsupp, eio] = [95, 5].map(io::Error::from_raw_os_error);
        assert!(is_unsupported(&eopnotsupp) && !is_unsupported(&eio));
        assert!(!sync(&File::open("/dev/null").unwrap()).unwrap());
    }
}
