//! The terminal, borrowed for the player and given back as it was.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{env, fs};

use crossterm::cursor::{Hide, Show};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{event, execute};

use crate::output::Stdout;

/// Moves the cursor to the top left, and erases the screen from there.
pub const REDRAW: &str = "\x1b[H\x1b[J";

/// Whether standard output is a terminal that can be drawn over. Unlike colour, this does not
/// depend on `NO_COLOR` or `CLICOLOR_FORCE`.
pub fn can_redraw() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn can_read_keys() -> bool {
    io::stdin().is_terminal() && !is_background_job()
}

/// Whether the process runs in the background, as under `timeout`. It would be suspended if it
/// asked for the keys. Only Linux tells.
fn is_background_job() -> bool {
    let stat = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let after_name = stat.rsplit(')').next().unwrap_or_default();
    match Vec::from_iter(after_name.split_whitespace())[..] {
        [_, _, group, _, _, foreground, ..] => foreground != "-1" && foreground != group,
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub struct ScreenSize {
    pub width: usize,
    pub height: usize,
}

pub struct Screen<'a>(&'a mut Stdout);

impl<'a> Screen<'a> {
    pub fn open(out: &'a mut Stdout) -> io::Result<Self> {
        let mut screen = Screen(out);
        screen.enter()?;
        // Resizes are reported only from the first poll on.
        event::poll(Duration::ZERO)?;
        Ok(screen)
    }

    pub fn window(&self) -> io::Result<ScreenSize> {
        // A terminal that was never told its size reports 0.
        let known = |length: u16| if length == 0 { usize::MAX } else { length.into() };
        terminal::size()
            .map(|(width, height)| ScreenSize { width: known(width), height: known(height) })
    }

    pub fn draw(&mut self, text: &str) -> io::Result<()> {
        write!(self.0, "{REDRAW}{text}")?;
        self.0.flush()
    }

    /// Does what Ctrl-Z does outside raw mode.
    #[cfg(unix)]
    pub fn suspend(&mut self) -> io::Result<()> {
        self.leave()?;
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        self.enter()
    }

    fn enter(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        execute!(self.0, EnterAlternateScreen, Hide)
    }

    fn leave(&mut self) -> io::Result<()> {
        let written = execute!(self.0, Show, LeaveAlternateScreen);
        terminal::disable_raw_mode().and(written)
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        // This fails only if the terminal is gone.
        let _ = self.leave();
    }
}
