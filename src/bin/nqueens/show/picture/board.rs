//! The parts that every picture of a board is made of. Queens are shapes, so they need no font.

use nqueens::{Board, Square};
use svg::Document;
use svg::node::element::{Circle, Definitions, Group, Path, Pattern, Rectangle, Text, Use};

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

    /// The squares, blocked or not, and their labels, in a group that puts the board's corner at `(x, y)`.
    pub fn empty_board(&self, (x, y): (u32, u32)) -> Group {
        let squares = rectangle((0, 0), (self.side(), self.side()), "url(#squares)");
        let board = Group::new()
            .set("transform", format!("translate({x} {y})"))
            .add(squares.set("stroke", FRAME).set("stroke-width", 2));
        let board = self.start.blocked().map(block).fold(board, Group::add);
        if self.labels { board.add(self.numbers()) } else { board }
    }

    /// A fixed queen is red.
    pub fn queen(&self, square: Square) -> Use {
        let fixed = self.start.column(square.0).is_some();
        shape("#queen", square).set("fill", if fixed { RED } else { INK })
    }

    fn numbers(&self) -> Group {
        let mut numbers = Group::new().set("fill", FRAME);
        for index in 0..self.start.size() {
            let middle = (index * SQUARE + SQUARE / 2) as i32;
            numbers = numbers.add(text(index.to_string(), (middle, -9), 16)).add(text(
                index.to_string(),
                (-15, middle + 6),
                16,
            ));
        }
        numbers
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

pub fn rectangle((x, y): (u32, u32), (width, height): (u32, u32), fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

/// Text that is centred on `x`, and stands on `y`.
pub fn text<T: Into<svg::node::Value>>(
    words: impl Into<String>,
    (x, y): (T, T),
    size: u32,
) -> Text {
    Text::new(words).set("x", x).set("y", y).set("font-size", size)
}

/// A white page of `width` by `height` units that is shown `pixels` wide.
pub fn page((width, height): (u32, u32), pixels: u32) -> Document {
    Document::new()
        .set("width", pixels)
        .set("height", u64::from(pixels) * u64::from(height) / u64::from(width))
        .set("viewBox", (0, 0, width, height))
        .set("font-family", "sans-serif")
        .set("text-anchor", "middle")
        .add(shapes())
        .add(rectangle((0, 0), (width, height), "white"))
}

fn shapes() -> Definitions {
    let squares = Pattern::new()
        .set("id", "squares")
        .set("width", 2 * SQUARE)
        .set("height", 2 * SQUARE)
        .set("patternUnits", "userSpaceOnUse")
        .add(Path::new().set("fill", "#f0d9b5").set("d", "M0 0h80v80H0z"))
        .add(Path::new().set("fill", "#b58863").set("d", "M40 0h40v40H40zM0 40h40v40H0z"));
    let crown = "M11 28 6.5 13l6.5 8 .5-11.5L17.5 20 20 8l2.5 12 4-10.5L27 21l6.5-8L29 28z";
    let base = Rectangle::new().set("x", 9.5).set("y", 29.5).set("width", 21).set("height", 4.5);
    let mut queen =
        Group::new().set("id", "queen").add(Path::new().set("d", crown)).add(base.set("rx", 1.5));
    for (x, y) in [(6.5, 12.5), (13.5, 9.0), (20.0, 7.5), (26.5, 9.0), (33.5, 12.5)] {
        queen = queen.add(Circle::new().set("cx", x).set("cy", y).set("r", 2));
    }
    let cross = Path::new()
        .set("id", "cross")
        .set("d", "M14 14l12 12m0-12L14 26")
        .set("stroke", RED)
        .set("stroke-width", 2.5)
        .set("stroke-linecap", "round");
    Definitions::new().add(squares).add(queen).add(cross)
}
