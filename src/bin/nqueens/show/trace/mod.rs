//! `--trace`: each placement and each backtrack, with the board after it.

mod player;
mod screen;
mod viewport;

use std::io::Write;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use self::screen::REDRAW;
use super::frame::{Frame, Totals};
use super::printer::Printer;
use super::selection::{Selection, Shown};
use crate::output::{Format, Stdout};

pub fn run(
    selection: &Selection,
    printer: &Printer,
    delay: Option<Duration>,
    out: &mut Stdout,
) -> Result<Shown> {
    let in_place = delay.is_some() && printer.format == Format::Text && screen::can_redraw();
    let mut text = Vec::new();
    let mut print = |frame: &Frame, out: &mut Stdout| {
        text.clear();
        printer.frame(frame, &mut text)?;
        text.extend(printer.is_multiline().then_some(b'\n'));
        out.write_all(&text)
    };
    let (totals, quit) = match delay {
        Some(delay) if in_place && screen::can_read_keys() => {
            let ending = player::play(selection, printer, delay, out)?;
            // The player's screen is gone, and the last board should stay.
            ending.frame.iter().try_for_each(|frame| print(frame, out))?;
            (ending.frame.map_or_else(Totals::default, |frame| frame.totals), ending.quit)
        }
        _ => {
            let totals = selection.frames(|frame| {
                if in_place {
                    write!(out, "{REDRAW}")?;
                }
                print(frame, out)?;
                delay.map_or(Ok(()), |delay| out.flush().map(|()| thread::sleep(delay)))
            })?;
            (totals, false)
        }
    };
    if quit {
        write!(out, "stopped after ")?;
    }
    printer.totals(totals, out)?;
    Ok(Shown { solutions: totals.solutions, quit })
}
