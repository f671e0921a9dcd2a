//! Checkpoints that are written in one go.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::disk;
use super::header::Header;
use super::line::Lines;
use crate::run::entry::Entry;
use crate::run::{Plan, Session, Shards};

/// A checkpoint of these entries, in order of piece.
pub fn record_text(plan: &Plan, shards: Option<Shards>, entries: &[Entry]) -> String {
    let (header, mut entries) = (Header::new(plan, shards), Vec::from_iter(entries));
    entries.sort_by_key(|entry| entry.record.piece);
    let (lines, mut text) = (Lines::under(&header), header.line());
    text.extend(entries.into_iter().map(|entry| lines.spell(entry)));
    text
}

/// Saves a session's pieces under a new name, and returns that name.
pub fn save_in(folder: &Path, session: &Session) -> io::Result<PathBuf> {
    let prefix = format!("nqueens-{}-", session.plan.job.problem.board.size());
    // Made like any other file, it gets the usual permissions.
    let mut file = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(".txt")
        .make_in(folder, |path| File::create_new(path))?;
    let text = record_text(&session.plan, session.shards.clone(), &session.entries);
    file.write_all(text.as_bytes())?;
    disk::sync_new(file.as_file(), file.path())?;
    Ok(file.keep()?.1.file_name().unwrap_or_default().into())
}
