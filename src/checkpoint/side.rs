//! Side files, which take the lines that cannot go into a checkpoint itself.
//!
//! A side file is always read with its file or folder. Its name has the job's checksum, so one that
//! another count left under the same file name is never taken for it.

use std::fs;
use std::path::{Path, PathBuf};

use super::defect::Defect;
use super::header::Header;
use super::reader::Reader;

const ENDING: &str = "side";

/// The side file of a checkpoint or a log. A link's side file lies beside its target.
pub fn beside(file: &Path, header: &Header) -> PathBuf {
    if is_side_file(file) {
        return file.into();
    }
    let target = file.is_symlink().then(|| fs::canonicalize(file).ok()).flatten();
    let mut name = target.unwrap_or(file.into()).into_os_string();
    name.push(format!(".{:08x}.{ENDING}", header.job_checksum()));
    name.into()
}

/// The side file of a folder.
pub fn inside(folder: &Path, header: &Header) -> PathBuf {
    folder.join(format!("nqueens.{:08x}.{ENDING}", header.job_checksum()))
}

pub fn is_side_file(path: &Path) -> bool {
    let checksum = path.file_stem().map(Path::new).and_then(Path::extension);
    path.extension().is_some_and(|ending| ending == ENDING)
        && checksum.is_some_and(|checksum| checksum.len() == 8)
}

/// Whether a side file exists, and has got further than a part of its header.
pub fn has_lines(path: &Path) -> bool {
    path.is_file() && !matches!(Reader::open(path), Err(Defect::CutHeader(_)))
}
