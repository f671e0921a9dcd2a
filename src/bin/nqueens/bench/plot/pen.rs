//! How lines and points look.

use svg::node::element::{Group, Path};

use crate::output::drawing::{GREY, circle, line, moved};
use crate::output::printable;

/// Okabe and Ito's palette, which readers with colour blindness can tell apart, without its yellow.
pub const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "black"];

/// A dot, a square, a triangle and a diamond.
const MARKS: [&str; 4] =
    ["M-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0", "M-4-4h8v8h-8z", "M0-5l5 9H-5z", "M0-5l5 5-5 5-5-5z"];

pub type Pixel = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
pub struct Pen {
    pub colour: &'static str,
    pub width: u32,
    pub dashes: &'static str,
    pub mark: &'static str,
}

impl Pen {
    pub const IDEAL: Pen = Pen { colour: GREY, width: 2, dashes: "8 6", mark: "" };
    pub const AMDAHL: Pen = Pen { dashes: "2 3", ..Pen::IDEAL };
    pub const CORES: Pen = Pen { width: 1, dashes: "none", ..Pen::IDEAL };
    /// The pen for the legend's sample of a noisy point.
    pub const NOISY: Pen = Pen { width: 0, ..Pen::IDEAL };

    /// The pen for the curve with this number. Colours and marks go round at different rates.
    pub fn curve(number: usize) -> Self {
        let colour = COLOURS[number % COLOURS.len()];
        let mark = MARKS[number % MARKS.len()];
        Pen { colour, width: 2, dashes: "none", mark }
    }

    pub fn line(self, path: impl IntoIterator<Item = Pixel>) -> Path {
        let step = |(index, (x, y))| format!("{}{x} {y}", if index == 0 { 'M' } else { 'L' });
        let path = String::from_iter(path.into_iter().enumerate().map(step));
        line(path, self.colour, self.width).set("stroke-dasharray", self.dashes)
    }

    /// Draws the mark of a point. A noisy one has a ring around it.
    pub fn point(self, at: Pixel, noisy: bool) -> Group {
        let mark = moved(at).add(Path::new().set("d", self.mark).set("fill", self.colour));
        let ring = circle(9, "none").set("stroke", self.colour).set("stroke-width", 2);
        if noisy { mark.add(ring) } else { mark }
    }
}

/// Cuts the middle out of a text that has over `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let mut letters = Vec::from_iter(printable(text).chars());
    if letters.len() > most {
        letters.splice(most / 3..letters.len() - 2 * most / 3, ['…']);
    }
    String::from_iter(letters)
}
