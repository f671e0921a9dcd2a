//! What the player shows of a frame, in a window of any size.

use std::io;

use anstream::adapter::strip_str;
use anstyle::Reset;
use nqueens::Step;

use super::screen::ScreenSize;
use crate::show::frame::Frame;
use crate::show::printer::Printer;

const KEYS: &str = "space: pause or play   left, right: step   + -: speed   q: quit";

/// Text that fits the window. A board that is too tall scrolls with the search.
pub fn text(
    printer: &Printer,
    frame: &Frame,
    state: &str,
    window: ScreenSize,
) -> io::Result<String> {
    let mut text = Vec::new();
    printer.frame(frame, &mut text)?;
    let mut lines = Vec::from_iter(String::from_utf8_lossy(&text).lines().map(String::from));
    let fits =
        lines.len() < window.height && lines[1..].iter().all(|line| width(line) <= window.width);

    // The sentence and the labels stay above the rows, and the state below.
    let row_count = if printer.is_multiline() { frame.board.size() as usize } else { 1 };
    let rows = lines.split_off(lines.len() - row_count);
    let room = window.height.saturating_sub(lines.len() + 1).clamp(1, row_count);
    let busy_row = match frame.step {
        Step::Place((row, _)) | Step::Backtrack((row, _)) => row as usize,
        Step::Solved => row_count,
    };
    let first = busy_row.saturating_sub((room - 1) / 2).min(row_count - room);
    lines.extend_from_slice(&rows[first..first + room]);

    if lines.len() + 3 <= window.height {
        lines.push(String::new());
    }
    let warning = if fits { "" } else { "window too small; " };
    lines.push(format!("{warning}step {}, {state}", frame.totals.steps()));
    lines.push(KEYS.into());
    let shown = lines.iter().take(window.height).map(|line| cut(line, window.width));
    Ok(Vec::from_iter(shown).join("\r\n"))
}

fn width(line: &str) -> usize {
    strip_str(line).map(|piece| piece.chars().count()).sum()
}

fn cut(line: &str, most: usize) -> String {
    if width(line) <= most {
        return line.into();
    }
    let ends = Vec::from_iter(line.char_indices().map(|(end, _)| end));
    let end = ends[ends.partition_point(|&end| width(&line[..end]) <= most) - 1];
    format!("{}{Reset}", &line[..end])
}
