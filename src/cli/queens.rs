//! The options that name squares.

use anyhow::Result;

use super::Usage;
use crate::Error;
use crate::board::{Board, Square};

#[derive(clap::Args)]
pub struct Queens {
    /// Fix a queen, as 4,1 or b4; may be repeated
    ///
    /// A square is row,column from 0 at the top left, or a chess square with a1 at the bottom left.
    #[arg(long, value_name = "SQUARE", value_parser = place, allow_hyphen_values = true)]
    place: Vec<Place>,
}

impl Queens {
    /// Errors name the squares as the user wrote them.
    pub fn board(&self, n: u32) -> Result<Board> {
        let off_board = |place: &Place| {
            let last = n - 1;
            Usage(format!(
                "the square {} is off the {n}×{n} board, whose rows and columns are 0 to {last}",
                place.text
            ))
        };
        let squares =
            self.place.iter().map(|place| place.square(n).ok_or_else(|| off_board(place)));
        let squares = squares.collect::<Result<Vec<_>, _>>()?;
        let text =
            |square| &self.place[squares.iter().position(|&own| own == square).unwrap_or(0)].text;
        Board::new(n, &squares).map_err(|error| match error {
            Error::Attack(a, b) => {
                Usage(format!("the queens at {} and {} attack each other", text(a), text(b))).into()
            }
            error => error.into(),
        })
    }
}

/// A square as it was written. A chess square's row depends on the board's size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub text: String,
    column: u32,
    row: Row,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Row {
    FromTop(u32),
    Rank(u32),
}

impl Place {
    /// `None` if it is off the board.
    pub fn square(&self, n: u32) -> Option<Square> {
        let row = match self.row {
            Row::FromTop(row) => row,
            Row::Rank(rank) => n.checked_sub(rank)?,
        };
        (row < n && self.column < n).then_some((row, self.column))
    }
}

pub fn place(text: &str) -> Result<Place, &'static str> {
    let text = text.trim();
    let inside = [('[', ']'), ('(', ')')]
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let pair = || {
        let (row, column) = inside.unwrap_or(text).split_once(',')?;
        Some((Row::FromTop(row.trim().parse().ok()?), column.trim().parse().ok()?))
    };
    let chess = || {
        let file = text.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
        Some((Row::Rank(text[1..].parse().ok()?), u32::from(file - b'a')))
    };
    let (row, column) = pair()
        .or_else(chess)
        .ok_or("a square is row,column from 0 (4,1) or a chess square (b4)")?;
    Ok(Place { text: Vec::from_iter(text.split_whitespace()).concat(), column, row })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares() {
        for text in ["4,1", "[4,1]", "(4, 1)", " 4 , 1 ", "b4", "B4"] {
            assert_eq!(place(text).unwrap().square(8), Some((4, 1)), "{text}");
        }
        for text in ["8,0", "0,8", "a0", "a9", "i1"] {
            assert_eq!(place(text).unwrap().square(8), None, "{text}");
        }
        for text in ["", "4", "4,1,2", "[4,1)", "-1,0", "é4", "b"] {
            assert!(place(text).is_err(), "{text}");
        }
    }
}
