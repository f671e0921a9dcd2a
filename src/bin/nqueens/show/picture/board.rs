//! The parts that every picture of a board is made of. Queens are shapes, so they need no font.

use std::ops::Range;

use nqueens::{Board, Square};
use svg::Document;
use svg::node::Blob;
use svg::node::element::{Group, Rectangle, Use};

use crate::output::drawing::{self, moved, rectangle, text};

/// A square's side, in the picture's own units.
pub const SQUARE: u32 = 40;

/// The most pixels across that a picture of boards asks to be shown at.
pub const WIDEST: u32 = 1200;

pub const INK: &str = "#1c1c1c";
pub const RED: &str = "#a11212";
pub const GREEN: &str = "#17692f";
const FRAME: &str = "#6b4a2f";

/// Draws on a board whose top left corner is at the origin. Labels lie above and to the left.
pub struct Drawing {
    /// The size, the queens that were fixed, and the blocked squares.
    pub start: Board,
    pub labels: bool,
}

impl Drawing {
    pub fn side(&self) -> u32 {
        SQUARE * self.start.size()
    }

    /// The room that labels take.
    pub fn margin(&self) -> u32 {
        if self.labels { 3 * SQUARE / 4 } else { 0 }
    }

    /// The squares, blocked or not, and their labels, in a group that puts the board's corner at a point.
    pub fn empty_board(&self, corner: (u32, u32)) -> Group {
        let squares = rectangle((0, 0), (self.side(), self.side()), "url(#squares)");
        let board = moved(corner).add(squares.set("stroke", FRAME).set("stroke-width", 2));
        let board = self.start.blocked().map(block).fold(board, Group::add);
        if self.labels { board.add(self.numbers(0..self.start.size())) } else { board }
    }

    /// Draws a queen, who is red if she was fixed.
    pub fn queen(&self, square: Square) -> Use {
        let fixed = self.start.column(square.0).is_some();
        shape("#queen", square).set("fill", if fixed { RED } else { INK })
    }

    /// The numbers of the columns, and of these rows. The first of the rows is at the top.
    pub fn numbers(&self, rows: Range<u32>) -> Group {
        let middle = |index: u32| (index * SQUARE + SQUARE / 2) as i32;
        let top = (SQUARE * rows.start) as i32;
        let columns =
            (0..self.start.size()).map(|column| text(column, (middle(column), top - 9), 16));
        let rows = rows.map(|row| text(row, (-15, middle(row) + 6), 16));
        columns.chain(rows).fold(Group::new().set("fill", FRAME), Group::add)
    }
}

/// The top left corner of a square.
pub fn corner((row, column): Square) -> (u32, u32) {
    (SQUARE * column, SQUARE * row)
}

/// A grey slab, which covers most of its square.
pub fn block(square: Square) -> Rectangle {
    let (x, y) = corner(square);
    rectangle((x + 4, y + 4), (SQUARE - 8, SQUARE - 8), "#555b63").set("class", "blocked")
}

pub fn cross(square: Square) -> Use {
    shape("#cross", square)
}

fn shape(link: &str, square: Square) -> Use {
    let (x, y) = corner(square);
    Use::new().set("href", link).set("x", x).set("y", y)
}

/// A page that has the shapes for a [`SQUARE`] of 40.
pub fn page(size: (u32, u32), pixels: u32) -> Document {
    drawing::page(size, pixels).add(Blob::new(include_str!("shapes.svg").trim_end()))
}
