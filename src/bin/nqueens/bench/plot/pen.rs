//! How lines, points and text look.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::bench::format::printable;

pub const FONT: &str = "sans-serif";
pub const LINE_HEIGHT: i32 = 22;
pub const GREY: RGBColor = RGBColor(130, 130, 130);

/// Okabe and Ito's palette, which readers with colour blindness can tell apart, without its yellow.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Pixel = (i32, i32);

#[derive(Clone, Copy)]
pub enum Pen {
    /// The measured curve with this number. Colours and shapes go round at different rates.
    Curve(usize),
    /// The legend's sample of a noisy point.
    Noisy,
    Ideal,
    Amdahl(RGBColor),
    Cores(RGBColor),
}

impl Pen {
    pub fn colour(self) -> RGBColor {
        match self {
            Pen::Curve(number) => COLOURS[number % COLOURS.len()],
            Pen::Noisy | Pen::Ideal => GREY,
            Pen::Amdahl(colour) | Pen::Cores(colour) => colour,
        }
    }

    pub fn line(self, page: &Area, path: Vec<Pixel>) -> Result<()> {
        let (dash, gap, width) = match self {
            Pen::Curve(_) => {
                return Ok(page.draw(&PathElement::new(path, self.colour().stroke_width(2)))?);
            }
            Pen::Noisy => return Ok(()),
            Pen::Ideal => (8, 6, 2),
            Pen::Amdahl(_) => (2, 3, 2),
            Pen::Cores(_) => (12, 3, 1),
        };
        let style = self.colour().stroke_width(width);
        Ok(page.draw(&plotters::element::DashedPathElement::new(path, dash, gap, style))?)
    }

    /// A noisy point has a ring around it.
    pub fn point(self, page: &Area, (x, y): Pixel, noisy: bool) -> Result<()> {
        if noisy {
            page.draw(&Circle::new((x, y), 9, self.colour().stroke_width(2)))?;
        }
        let (Pen::Curve(number), style) = (self, self.colour().filled()) else { return Ok(()) };
        let corners: &[Pixel] = match number % 4 {
            0 => return Ok(page.draw(&Circle::new((x, y), 4, style))?),
            1 => &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
            2 => &[(0, -5), (5, 4), (-5, 4)],
            _ => &[(0, -5), (5, 0), (0, 5), (-5, 0)],
        };
        let corners = Vec::from_iter(corners.iter().map(|(right, down)| (x + right, y + down)));
        Ok(page.draw(&Polygon::new(corners, style))?)
    }
}

/// Writes a line of at most `most` characters.
pub fn text(page: &Area, text: &str, most: usize, size: u32, side: HPos, at: Pixel) -> Result<()> {
    let style = TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center));
    Ok(page.draw_text(&shortened(text, most), &style, at)?)
}

/// Cuts the middle out of a text that has over `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let mut letters = Vec::from_iter(printable(text).chars());
    if letters.len() > most {
        letters.splice(most / 3..letters.len() - 2 * most / 3, ['…']);
    }
    String::from_iter(letters)
}
