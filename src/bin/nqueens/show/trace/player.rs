//! Plays a search on a terminal, under the control of the keys.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use signal_hook::consts::SIGINT;

use super::screen::Screen;
use super::viewport;
use crate::output::Stdout;
use crate::show::frame::Frame;
use crate::show::printer::Printer;
use crate::show::selection::Selection;
use crate::signals;

/// How far back the left key goes. A search can be endless, and a frame takes about 200 bytes.
const KEPT_FRAMES: usize = 100_000;

/// The longest that a signal goes unnoticed.
const SIGNAL_CHECK: Duration = Duration::from_millis(50);

const SHORTEST_DELAY: Duration = Duration::from_millis(1);
const LONGEST_DELAY: Duration = Duration::from_secs(3600);

pub struct Ending {
    /// The last frame on the screen, if the search had any.
    pub frame: Option<Frame>,
    /// Whether the user left before the search ended.
    pub quit: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the user quit")]
struct Quit;

enum Action {
    Forward,
    Back,
    Redraw,
}

struct Player<'a> {
    screen: Screen<'a>,
    printer: &'a Printer,
    frames: VecDeque<Frame>,
    /// The index of the frame on the screen.
    current: usize,
    delay: Duration,
    paused: bool,
    search_ended: bool,
}

pub fn play(
    selection: &Selection,
    printer: &Printer,
    delay: Duration,
    out: &mut Stdout,
) -> Result<Ending> {
    // A signal must wait until the terminal is as it was.
    signals::defer();
    let mut player = Player {
        screen: Screen::open(out)?,
        printer,
        frames: VecDeque::new(),
        current: 0,
        delay,
        paused: false,
        search_ended: false,
    };
    let played = selection.frames(|frame| {
        player.search_ended = frame.totals.solutions == selection.goal.most_solutions();
        player.add(frame)
    });
    let played = played.and_then(|_| player.finish());
    let quit = match played {
        Ok(()) => false,
        Err(error) if error.is::<Quit>() => !player.is_at_end(),
        Err(error) => return Err(error),
    };
    Ok(Ending { frame: player.frames.get(player.current).copied(), quit })
}

impl Player<'_> {
    fn add(&mut self, frame: &Frame) -> Result<()> {
        if self.frames.len() == KEPT_FRAMES {
            self.frames.pop_front();
        }
        self.current = self.frames.len();
        self.frames.push_back(*frame);
        self.play_kept_frames()
    }

    /// Stays open at the end of the search while it is paused. One step too many must not close the
    /// player on someone who is stepping.
    fn finish(&mut self) -> Result<()> {
        self.search_ended = true;
        while self.paused {
            self.play_kept_frames()?;
        }
        Ok(())
    }

    fn is_at_end(&self) -> bool {
        self.search_ended && self.current + 1 == self.frames.len()
    }

    /// Plays the frames that are kept, and returns when it is time for a new one.
    fn play_kept_frames(&mut self) -> Result<()> {
        loop {
            self.draw()?;
            match self.wait()? {
                Action::Forward if self.current + 1 == self.frames.len() => return Ok(()),
                Action::Forward => self.current += 1,
                Action::Back => self.current = self.current.saturating_sub(1),
                Action::Redraw => {}
            }
        }
    }

    fn draw(&mut self) -> Result<()> {
        let state = format!(
            "{}{}, {} ms a step",
            if self.is_at_end() { "the end, " } else { "" },
            if self.paused { "paused" } else { "playing" },
            self.delay.as_millis()
        );
        let frame = &self.frames[self.current];
        let text = viewport::text(self.printer, frame, &state, self.screen.window()?)?;
        Ok(self.screen.draw(&text)?)
    }

    fn wait(&mut self) -> Result<Action> {
        let due = Instant::now() + self.delay;
        loop {
            signals::check()?;
            let left = due.saturating_duration_since(Instant::now());
            if event::poll(if self.paused { SIGNAL_CHECK } else { left.min(SIGNAL_CHECK) })? {
                if let Some(action) = self.obey(event::read()?)? {
                    return Ok(action);
                }
            } else if !self.paused && Instant::now() >= due {
                return Ok(Action::Forward);
            }
        }
    }

    fn obey(&mut self, event: Event) -> Result<Option<Action>> {
        let key = match event {
            Event::Key(key) if !key.is_release() => key,
            Event::Resize(..) => return Ok(Some(Action::Redraw)),
            _ => return Ok(None),
        };
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Right | KeyCode::Left => {
                self.paused = true;
                let forward = key.code == KeyCode::Right;
                return Ok(Some(if forward { Action::Forward } else { Action::Back }));
            }
            // In raw mode these two are only keys.
            KeyCode::Char('c') if control => signal_hook::low_level::raise(SIGINT)?,
            #[cfg(unix)]
            KeyCode::Char('z') if control => self.screen.suspend()?,
            // An end of input from before raw mode arrives as Ctrl-Space, and must not pause.
            _ if control => return Ok(None),
            KeyCode::Char(' ') => self.paused = !self.paused,
            // On many keyboards, = is + without the shift key.
            KeyCode::Char('+' | '=') if self.delay >= 2 * SHORTEST_DELAY => self.delay /= 2,
            KeyCode::Char('-') => {
                self.delay = (2 * self.delay).clamp(SHORTEST_DELAY, LONGEST_DELAY)
            }
            KeyCode::Char('q' | 'Q') => return Err(Quit.into()),
            _ => return Ok(None),
        }
        Ok(Some(Action::Redraw))
    }
}
