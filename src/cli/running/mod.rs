//! Shows how a count goes, stops it on a signal, and says what became of its pieces.

pub mod saving;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::mem::{Discriminant, discriminant};

use anyhow::{Error as Failure, Result, anyhow};

use super::progress::{Indicator, When};
use super::{notices, signals, words};
use crate::run::{Notice, Observer};
use crate::{Error, Progress};

/// The command's observer.
pub struct Watch {
    when: When,
    label: String,
    indicator: Indicator,
    latest: Progress,
    /// The counts of one question would each say the same.
    told: HashSet<Discriminant<Notice>>,
    /// The text of a checkpoint that has failed, and its pieces.
    unsaved: Option<(String, usize)>,
}

impl Watch {
    pub fn new(when: When, label: String) -> Self {
        signals::defer();
        let (indicator, latest) = (Indicator::new(when, label.clone()), Progress::default());
        Watch { when, label, indicator, latest, told: HashSet::new(), unsaved: None }
    }

    /// Passes on the work's result. A failure gains what became of the finished pieces, which
    /// `are_saved` or not.
    pub fn finish<T>(self, result: Result<T, Error>, are_saved: bool) -> Result<T> {
        let error = match result {
            Ok(value) => {
                self.indicator.finish();
                return Ok(value);
            }
            Err(error) => error,
        };
        if let Some((text, pieces)) = &self.unsaved {
            let pieces = words::counted(*pieces, "finished piece");
            return Err(match rescue(text) {
                Ok(name) => anyhow!("{error}; saved {pieces}, so `nqueens resume {name}` goes on"),
                Err(cause) => anyhow!("{error}; cannot save {pieces} to a new file: {cause}"),
            });
        }
        let (Error::Cancelled, Err(signal)) = (&error, signals::check()) else {
            return Err(error.into());
        };
        let saved = match self.latest {
            _ if !are_saved => "nothing was saved".into(),
            Progress { pieces: 0, .. } => "saved; run the same command to resume".into(),
            Progress { pieces_done, pieces, .. } => {
                let all = words::counted(pieces, "piece");
                format!("{pieces_done} of {all} saved; run the same command to resume")
            }
        };
        let share = words::percent(self.latest.share());
        let time = words::duration(self.latest.elapsed().as_secs_f64());
        let stop = format!("{} stopped at {share} after {time} ({saved})", self.label);
        Err(Failure::new(signal).context(stop))
    }
}

impl Observer for Watch {
    fn progress(&mut self, progress: Progress) -> Result<(), Error> {
        self.latest = progress;
        self.indicator.show(progress);
        signals::check().map_err(|_| Error::Cancelled)
    }

    fn notice(&mut self, notice: Notice) {
        if let Notice::Recording { job, .. } = &notice {
            let label = format!("n = {}, route {}", job.problem.board.size(), job.route);
            *self = Watch::new(self.when, label);
        }
        let is_new = self.told.insert(discriminant(&notice));
        match notice {
            Notice::Unsaved { text, pieces } => self.unsaved = Some((text, pieces)),
            notice if is_new || matches!(notice, Notice::CannotSave { .. }) => {
                self.indicator.aside(|| notices::tell(&self.label, notice));
            }
            _ => {}
        }
    }
}

/// Writes a checkpoint under a new name in the current folder, and returns that name.
fn rescue(text: &str) -> io::Result<String> {
    let mut names = tempfile::Builder::new();
    let mut file =
        names.prefix("nqueens-").suffix(".txt").make_in(".", |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file.keep()?.1.file_name().unwrap_or_default().to_string_lossy().into())
}
