//! Shows on standard error how a count goes, and says what became of its pieces.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use nqueens::{Error, Notice, Observer, Progress};

use super::words;
use crate::signals;

/// A run shorter than this needs no bar, and has no time left to tell.
const QUIET_START: Duration = Duration::from_secs(1);

/// Plain lines come at doubling intervals, up to this.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

const BAR_STEPS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(clap::Args)]
pub struct ProgressOption {
    /// auto, always or never
    ///
    /// A bar with the time left, on a terminal. Elsewhere, `always` writes a line now and then.
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_default_value = true)]
    pub progress: When,
}

/// Tells notices, and nothing else. It holds the count's name.
pub struct Notices<'a>(pub &'a str);

impl Observer for Notices<'_> {
    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Saved(_) | Notice::Recording(..) | Notice::Resuming(_) => {
                say!("{}: {notice}", self.0)
            }
            Notice::FellBack(_) | Notice::FewerThreads(_, Some(_)) => {
                say!("nqueens: {notice}; see --memory")
            }
            Notice::CannotSave(_, None) => say!("nqueens: {notice}; see --checkpoint"),
            _ => say!("nqueens: {notice}"),
        }
    }
}

/// Tells notices and progress: by a bar on a terminal, and by plain lines elsewhere.
pub struct Watch {
    when: When,
    label: String,
    /// indicatif clears it when it is dropped.
    bar: Option<ProgressBar>,
    began: Instant,
    /// The time from which the progress is next shown.
    due: Duration,
    latest: Progress,
    /// The counts of one question would each say the same.
    told: HashSet<Discriminant<Notice>>,
    /// The text of a checkpoint that has failed, and its pieces.
    unsaved: Option<(String, usize)>,
}

impl Watch {
    /// From now on, a signal cancels the work and no longer ends the process.
    pub fn new(when: When, label: String) -> Self {
        signals::defer();
        let (bar, due) = match (when, ProgressDrawTarget::stderr().is_hidden()) {
            (When::Never, _) | (When::Auto, true) => (None, Duration::MAX),
            (When::Always, true) => (None, QUIET_START),
            (When::Always, false) => (Some(bar()), Duration::ZERO),
            (When::Auto, false) => (Some(bar()), QUIET_START),
        };
        let (began, latest, told) = (Instant::now(), Progress::default(), HashSet::new());
        Watch { when, label, bar, began, due, latest, told, unsaved: None }
    }

    /// Passes on the work's result. A failure gains what became of the finished pieces, which
    /// `are_saved` or not.
    pub fn finish<T>(self, result: Result<T, Error>, are_saved: bool) -> Result<T> {
        let time = words::duration(self.latest.elapsed().as_secs_f64());
        let Err(error) = &result else {
            if self.when == When::Always && self.bar.is_none() {
                say!("{}: 100% after {time}", self.label);
            }
            return Ok(result?);
        };
        if let Some((text, pieces)) = &self.unsaved {
            let pieces = words::counted(*pieces, "finished piece");
            return Err(match rescue(text) {
                Ok(name) => anyhow!("{error}; saved {pieces}, so `nqueens resume {name}` goes on"),
                Err(cause) => anyhow!("{error}; cannot save {pieces} to a new file: {cause}"),
            });
        }
        let (Error::Cancelled, Err(signal)) = (error, signals::check()) else { return Ok(result?) };
        let saved = match self.latest.pieces().map(words::pieces) {
            _ if !are_saved => "nothing was saved".into(),
            None => "saved; run the same command to resume".into(),
            Some(pieces) => format!("{pieces} saved; run the same command to resume"),
        };
        let share = words::percent(self.latest.share());
        Err(anyhow!(signal)
            .context(format!("{} stopped at {share} after {time} ({saved})", self.label)))
    }
}

impl Observer for Watch {
    fn progress(&mut self, progress: Progress) {
        self.latest = progress;
        let running = self.began.elapsed();
        if running < self.due || progress.share() >= 1.0 {
            return;
        }
        let left = match progress.time_left() {
            Some(left) => format!("{} left", words::duration(left.as_secs_f64().ceil())),
            None => "time left not yet known".into(),
        };
        let left = progress.pieces().map(|it| words::pieces(it) + ", ").unwrap_or_default() + &left;
        let (label, share) = (&self.label, words::percent(progress.share()));
        if let Some(bar) = &self.bar {
            bar.set_message(format!("{label} {share}, {left}"));
            bar.set_position((progress.share() * BAR_STEPS as f64) as u64);
        } else {
            say!(
                "{label}: {share} after {}, {left}",
                words::duration(progress.elapsed().as_secs_f64())
            );
            self.due = running + running.min(LONGEST_SILENCE);
        }
    }

    fn notice(&mut self, notice: Notice) {
        if let Notice::Recording(job, _) = &notice {
            let label = format!("n = {}, route {}", job.problem.board.size(), job.route);
            *self = Watch::new(self.when, label);
        }
        let is_new =
            self.told.insert(discriminant(&notice)) || matches!(notice, Notice::CannotSave(..));
        match (notice, &self.bar) {
            (Notice::Unsaved(text, pieces), _) => self.unsaved = Some((text, pieces)),
            _ if !is_new => {}
            (notice, Some(bar)) => bar.suspend(|| Notices(&self.label).notice(notice)),
            (notice, None) => Notices(&self.label).notice(notice),
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style)
}

/// Writes a checkpoint under a new name in the current folder, and returns that name.
fn rescue(text: &str) -> io::Result<String> {
    let mut names = tempfile::Builder::new();
    let mut file =
        names.prefix("nqueens-").suffix(".txt").make_in(".", |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file.keep()?.1.file_name().unwrap_or_default().to_string_lossy().into())
}
