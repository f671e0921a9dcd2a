//! Runs a session with its progress shown, and says what a stop has saved.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error as Failure, Result};

use super::progress::{Indicator, When};
use super::{arguments, notices, signals, words};
use crate::run::{Session, checkpoint};
use crate::work::Resources;
use crate::{Cancel, Error, Outcome, Progress};

/// A run without a checkpoint is warned if it will take longer than this.
const LONG_RUN: Duration = Duration::from_secs(600);

/// The pace of a run says little before this. One that shows none by the end of it is long.
const FIRST_PACE: std::ops::Range<Duration> = Duration::from_secs(2)..Duration::from_secs(10);

/// A stopped run without a checkpoint gets one if it has run for longer than this.
const WORTH_SAVING: Duration = Duration::from_secs(20);

/// Counts until the session ends or a signal cancels it.
pub fn run(
    session: &mut Session,
    resources: &Resources,
    when: When,
    label: &str,
) -> Result<Outcome, Error> {
    let (mut indicator, cancel) = (Indicator::new(when, label.into()), Cancel::new());
    let mut may_warn = !session.is_stored;
    let report = |progress| {
        if may_warn && is_long(&progress) {
            may_warn = false;
            indicator.aside(|| {
                say!("nqueens: {label} should take over ten minutes, and a crash would lose it all; see --checkpoint");
            });
        }
        indicator.show(progress);
        if signals::check().is_err() {
            cancel.cancel();
        }
    };
    let outcome = session.run(resources, &cancel, |notice| notices::tell(label, notice), report)?;
    indicator.finish();
    Ok(outcome)
}

fn is_long(progress: &Progress) -> bool {
    match progress.time_left() {
        Some(left) => {
            progress.running >= FIRST_PACE.start && left > LONG_RUN.saturating_sub(progress.running)
        }
        None => progress.running >= FIRST_PACE.end,
    }
}

/// The error that ended a run, with what became of its pieces. Those that no checkpoint holds go to
/// new files in `folder`. The sessions are the routes of one count.
pub fn ended(error: Error, sessions: &[Session], resources: &Resources, folder: &Path) -> Failure {
    let time: Duration = sessions.iter().map(|session| session.progress.elapsed()).sum();
    let counted: usize = sessions.iter().map(|session| session.entries.len()).sum();
    let is_stored = sessions.iter().all(|session| session.is_stored);
    let worth_saving = time > WORTH_SAVING || matches!(error, Error::Checkpoint { .. });
    let pieces = words::counted(counted, "finished piece");
    let saved = match error {
        Error::Miscount(_) => return error.into(),
        _ if !is_stored && worth_saving && counted > 0 => match save(sessions, folder) {
            Ok(files) => format!(
                "saved {pieces}, so resume with `nqueens resume {files}{}`",
                arguments::of_machine(resources)
            ),
            Err(cause) => format!("cannot save {pieces} to a new file: {cause}"),
        },
        Error::Cancelled if is_stored => {
            let done: usize = sessions.iter().map(|session| session.progress.pieces_done).sum();
            let all: usize = sessions.iter().map(|session| session.progress.pieces).sum();
            let all = words::counted(all, "piece");
            format!("{done} of {all} saved; run the same command to resume")
        }
        Error::Cancelled if counted == 0 => "nothing was saved, since no piece was finished".into(),
        Error::Cancelled => "nothing was saved; with --checkpoint, a run can resume".into(),
        _ => return error.into(),
    };
    let (Error::Cancelled, Err(signal)) = (&error, signals::check()) else {
        return anyhow::anyhow!("{error}; {saved}");
    };
    let shares = sessions.iter().map(|session| session.progress.share());
    let share = words::percent(shares.sum::<f64>() / sessions.len() as f64);
    let (n, time) = (sessions[0].plan.job.problem.board.size(), time.as_secs_f64());
    let time = words::duration(time);
    Failure::new(signal).context(format!("n = {n} stopped at {share} after {time} ({saved})"))
}

/// The new files' names, which hold nothing special to a shell.
fn save(sessions: &[Session], folder: &Path) -> std::io::Result<String> {
    let names = sessions
        .iter()
        .map(|session| checkpoint::save_in(folder, session).map(|name| name.display().to_string()));
    Ok(names.collect::<Result<Vec<_>, _>>()?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Count;

    #[test]
    fn a_run_is_long_once_its_pace_says_so() {
        let is_long = |seconds, done| {
            is_long(&Progress { running: Duration::from_secs(seconds), done, ..Default::default() })
        };
        assert!(is_long(2, 0.003) && is_long(10, 0.0) && is_long(400, 0.6));
        assert!(!is_long(2, 0.004) && !is_long(1, 1e-9) && !is_long(5, 0.0));
    }

    #[test]
    fn a_stop_saves_a_run_that_has_lasted() {
        let (folder, resources) = (tempfile::tempdir().unwrap(), Resources::default());
        let mut sessions = [Count::new(9).session().unwrap()];
        sessions[0].run(&resources, &Cancel::new(), drop, drop).unwrap();
        let mut stop_after = |seconds| {
            sessions[0].progress.running = Duration::from_secs(seconds);
            let message = ended(Error::Cancelled, &sessions, &resources, folder.path()).to_string();
            (message, folder.path().read_dir().unwrap().count())
        };
        let (message, files) = stop_after(19);
        assert!(message.contains("nothing was saved") && files == 0, "{message}");
        let (message, files) = stop_after(21);
        assert!(message.contains("`nqueens resume nqueens-9-") && files == 1, "{message}");
        assert_eq!(crate::merge([&folder]), Ok(352));
    }
}
