//! The options that say where queens may stand.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Usage;
use crate::Error;
use crate::board::{Board, Square, Symmetry};

#[derive(clap::Args)]
pub struct Queens {
    /// Fix queens, as 4,1 or "b4 d3"; see also --block
    ///
    /// A square is row,column from 0 at the top left, or a chess square with a1 at the bottom left.
    /// The option may be repeated.
    #[arg(long, value_name = "SQUARE", value_parser = places, allow_hyphen_values = true)]
    place: Vec<Places>,

    /// Allow no queen on these squares
    ///
    /// They are written as for --place.
    #[arg(long, value_name = "SQUARE", value_parser = places, allow_hyphen_values = true, hide_short_help = true)]
    block: Vec<Places>,
}

impl Queens {
    /// The board with its fixed queens and blocked squares. Errors name the squares as the user
    /// wrote them.
    pub fn board(&self, n: u32) -> Result<Board> {
        let (queens, blocked) = (squares(&self.place, n)?, squares(&self.block, n)?);
        let text = |square| {
            let place = self.place.iter().flatten().find(|place| place.square(n) == Some(square));
            place.map_or("", |place| &place.text)
        };
        let board = Board::new(n, &queens).and_then(|board| board.with_blocked(&blocked));
        board.map_err(|error| match error {
            Error::Attack(a, b) => {
                Usage(format!("the queens at {} and {} attack each other", text(a), text(b))).into()
            }
            Error::Blocked(square) => {
                Usage(format!("the square {} has a queen, and is blocked too", text(square))).into()
            }
            error => error.into(),
        })
    }

    /// The first of the options that was given.
    pub fn option(&self) -> Option<&'static str> {
        let options = [(&self.place, "--place"), (&self.block, "--block")];
        options.into_iter().find(|option| !option.0.is_empty()).map(|option| option.1)
    }
}

fn squares(values: &[Places], n: u32) -> Result<Vec<Square>, Usage> {
    let off_board = |Place { text, .. }: &Place| {
        let last = n - 1;
        Usage(format!(
            "the square {text} is off the {n}×{n} board, whose rows and columns are 0 to {last}"
        ))
    };
    values.iter().flatten().map(|place| place.square(n).ok_or_else(|| off_board(place))).collect()
}

#[derive(clap::Args)]
pub struct SymmetryOption {
    /// half or quarter: only what this turn keeps
    ///
    /// Only the solutions that a turn by 180 or by 90 degrees leaves unchanged.
    #[arg(long, value_name = "TURN", value_parser = symmetry(), ignore_case = true, hide_possible_values = true, hide_short_help = true)]
    pub symmetry: Option<Symmetry>,
}

fn symmetry() -> impl TypedValueParser<Value = Symmetry> {
    PossibleValuesParser::new(Symmetry::ALL.map(Symmetry::name)).map(|name| {
        let named = Symmetry::ALL.into_iter().find(|turn| name.eq_ignore_ascii_case(turn.name()));
        named.expect("the name is a possible value")
    })
}

/// The squares of one value.
type Places = Vec<Place>;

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

/// One square, or several with spaces between them.
fn places(text: &str) -> Result<Places, &'static str> {
    if let Ok(only) = place(text) {
        return Ok(vec![only]);
    }
    let (mut places, mut rest) = (Vec::new(), text.trim());
    loop {
        let word_end = |text: &str| {
            text.find([',', ';']).into_iter().chain(text.find(char::is_whitespace)).min()
        };
        let is_bare_pair = rest.starts_with(|first: char| first.is_ascii_digit());
        let end = if is_bare_pair {
            // 4,1,2,3 is not taken for two squares.
            let column = rest.split_once(',').map_or("", |pair| pair.1.trim_start());
            let end = column.find(|next: char| next.is_whitespace() || next == ';');
            end.map(|end| rest.len() - column.len() + column[..end].trim_end_matches(',').len())
        } else if rest.starts_with(['[', '(']) {
            rest.find([']', ')']).map(|close| close + 1)
        } else {
            word_end(rest)
        };
        let (square, after) = rest.split_at(end.unwrap_or(rest.len()));
        places.push(place(square)?);
        rest = after.trim_start().trim_start_matches([',', ';']).trim_start();
        if rest.is_empty() {
            return Ok(places);
        }
    }
}

fn place(text: &str) -> Result<Place, &'static str> {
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
            assert!(places(text).is_err(), "{text}");
        }
    }

    #[test]
    fn several_squares_in_one_value() {
        let read = |text| places(text).map(|places| super::squares(&[places], 8).unwrap());
        for text in [
            "a8 e7",
            " A8,\tE7\n",
            "a8,e7",
            "[0,0] [1,4]",
            "(0, 0), (1, 4)",
            "0,0 1,4",
            "0 , 0; 1, 4",
            "0,0, 1,4",
            "a8 1,4",
        ] {
            assert_eq!(read(text), Ok(vec![(0, 0), (1, 4)]), "{text}");
        }
        for text in ["0,0,1,4", "0 0 1 4", "a8 e", "a8e7", "0,0 1", "[0,0 [1,4]", ","] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
