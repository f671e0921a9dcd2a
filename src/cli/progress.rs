//! Progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::words;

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

/// The progress of one run. The bar goes when this is dropped.
pub struct Progress {
    display: Display,
    label: String,
    began: Instant,
    /// The share of the work, and the time, of earlier runs.
    before: (f64, Duration),
    /// The share of this run's work that is done.
    done: f64,
    due: Duration,
}

impl Progress {
    pub fn new(when: When, label: String) -> Self {
        let (display, due) = match (when, ProgressDrawTarget::stderr().is_hidden()) {
            (When::Never, _) | (When::Auto, true) => (Display::Nothing, Duration::MAX),
            (When::Always, true) => (Display::Lines, QUIET_START),
            (When::Always, false) => (Display::Bar(bar()), Duration::ZERO),
            (When::Auto, false) => (Display::Bar(bar()), QUIET_START),
        };
        Progress {
            display,
            label,
            began: Instant::now(),
            before: (0.0, Duration::ZERO),
            done: 0.0,
            due,
        }
    }

    pub fn resume_from(&mut self, share: f64, elapsed: Duration) {
        self.before = (share, elapsed);
    }

    /// With the earlier runs.
    pub fn share(&self) -> f64 {
        self.before.0 + (1.0 - self.before.0) * self.done
    }

    /// With the earlier runs.
    pub fn elapsed(&self) -> Duration {
        self.before.1 + self.began.elapsed()
    }

    /// `done` is the share of this run's work.
    pub fn update(&mut self, done: f64) {
        self.done = done;
        let running = self.began.elapsed();
        if running < self.due {
            return;
        }
        let left = match running.as_secs_f64() * (1.0 - done) / done {
            left if left.is_finite() => format!("{} left", words::duration(left.ceil())),
            _ => "starting".into(),
        };
        let share = words::percent(self.share());
        match &self.display {
            Display::Bar(bar) => {
                bar.set_message(format!("{} {share}, {left}", self.label));
                bar.set_position((self.share() * BAR_STEPS as f64) as u64);
            }
            _ => {
                say!(
                    "{}: {share} after {}, {left}",
                    self.label,
                    words::duration(self.elapsed().as_secs_f64())
                );
                self.due = running + running.min(LONGEST_SILENCE);
            }
        }
    }

    pub fn finish(self) {
        if let Display::Lines = self.display {
            say!("{}: 100% after {}", self.label, words::duration(self.elapsed().as_secs_f64()));
        }
    }
}

/// indicatif clears an unfinished bar when it is dropped.
fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style)
}
