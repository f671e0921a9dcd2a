//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::words;
use crate::Progress;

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
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true,
        hide_possible_values = true,
        hide_default_value = true
    )]
    pub progress: When,
}

enum Display {
    Nothing,
    Bar(ProgressBar),
    Lines,
}

/// Shows the progress of one run. The bar goes when this is dropped.
pub struct Indicator {
    display: Display,
    label: String,
    began: Instant,
    latest: Progress,
    due: Duration,
}

impl Indicator {
    pub fn new(when: When, label: String) -> Self {
        let (display, due) = match (when, ProgressDrawTarget::stderr().is_hidden()) {
            (When::Never, _) | (When::Auto, true) => (Display::Nothing, Duration::MAX),
            (When::Always, true) => (Display::Lines, QUIET_START),
            (When::Always, false) => (Display::Bar(bar()), Duration::ZERO),
            (When::Auto, false) => (Display::Bar(bar()), QUIET_START),
        };
        Indicator { display, label, began: Instant::now(), latest: Progress::default(), due }
    }

    /// For work that began with this indicator, of which this share is done.
    pub fn show_share(&mut self, done: f64) {
        self.show(Progress { done, running: self.began.elapsed(), ..Progress::default() });
    }

    pub fn show(&mut self, progress: Progress) {
        self.latest = progress;
        if progress.running < self.due || progress.done >= 1.0 {
            return;
        }
        let left = match progress.time_left() {
            Some(left) => format!("{} left", words::duration(left.as_secs_f64().ceil())),
            None => "time left not yet known".into(),
        };
        let left = match progress {
            Progress { pieces: 0, .. } => left,
            Progress { pieces_done, pieces, .. } => {
                format!("{pieces_done} of {}, {left}", words::counted(pieces, "piece"))
            }
        };
        let share = words::percent(progress.share());
        match &self.display {
            Display::Bar(bar) => {
                bar.set_message(format!("{} {share}, {left}", self.label));
                bar.set_position((progress.share() * BAR_STEPS as f64) as u64);
            }
            _ => {
                say!("{}: {share} after {}, {left}", self.label, self.elapsed());
                self.due = progress.running + progress.running.min(LONGEST_SILENCE);
            }
        }
    }

    /// Lets `write` use standard error without tearing the bar.
    pub fn aside(&self, write: impl FnOnce()) {
        match &self.display {
            Display::Bar(bar) => bar.suspend(write),
            _ => write(),
        }
    }

    /// In words.
    fn elapsed(&self) -> String {
        words::duration(self.latest.elapsed().as_secs_f64())
    }

    pub fn finish(self) {
        if let Display::Lines = self.display {
            say!("{}: 100% after {}", self.label, self.elapsed());
        }
    }
}

/// indicatif clears an unfinished bar when it is dropped.
fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style)
}
