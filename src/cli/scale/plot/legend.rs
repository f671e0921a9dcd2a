//! The legend. It stands under the panels, where it can hide nothing.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::curve::Curve;
use super::pen::{Area, FONT, Pen};
use crate::cli::scale::layout::printable;

pub const LINE_HEIGHT: u32 = 22;

/// The characters of a file's name that leave room for the rest of its line.
const LONGEST_FILE: usize = 48;

/// Cuts the middle out of a text that has over `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(printable(text).chars());
    if letters.len() <= most {
        return String::from_iter(letters);
    }
    let (start, end) = (&letters[..most / 3], &letters[letters.len() - 2 * most / 3..]);
    format!("{}…{}", String::from_iter(start), String::from_iter(end))
}

pub fn label(curve: &Curve) -> String {
    let file = curve.file.as_ref().map(|file| format!("{}: ", shortened(file, LONGEST_FILE)));
    let names = [&curve.method, &curve.backend].map(|name| shortened(name, 16));
    let fraction = curve.amdahl().map(|law| {
        let hint = if law.is_hint() { " (only a hint)" } else { "" };
        format!("; serial fraction {:.2}%{hint}", 100.0 * law.serial_fraction)
    });
    let [file, fraction] = [file, fraction].map(Option::unwrap_or_default);
    format!("{file}{}, n = {}{fraction}", names.join(" ").trim_end(), curve.n)
}

pub fn draw(page: &Area, top: u32, entries: &[(Pen, String)]) -> Result<()> {
    let style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Left, VPos::Center));
    for (line, (pen, text)) in (0..).zip(entries) {
        let y = (top + line * LINE_HEIGHT + LINE_HEIGHT / 2) as i32;
        let key = match pen {
            Pen::Cores(_) => vec![(102, y - 7), (102, y + 7)],
            _ => vec![(84, y), (120, y)],
        };
        pen.line(page, key)?;
        pen.point(page, (102, y))?;
        page.draw_text(text, &style, (130, y))?;
    }
    Ok(())
}
