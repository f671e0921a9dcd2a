//! The options that say where queens may stand.

use anyhow::Result;
use nqueens::{Board, Error, Symmetry};

use super::notation::{self, WrittenSquare};
use super::values;
use crate::Usage;

#[derive(clap::Args)]
pub struct Queens {
    /// Fix queens, as 4,1 or "b4 d3"; see also --block
    ///
    /// A square is row,column from 0 at the top left, or a chess square with a1 at the bottom left.
    /// The option may be repeated.
    #[arg(long, value_name = "SQUARE", value_parser = squares, allow_hyphen_values = true)]
    place: Vec<Squares>,

    /// Allow no queen on these squares
    ///
    /// The squares are written as for --place.
    #[arg(long, value_name = "SQUARE", value_parser = squares, allow_hyphen_values = true)]
    #[arg(hide_short_help = true)]
    block: Vec<Squares>,

    /// Put queens on white squares in exactly these rows
    ///
    /// ROWS is a list such as 0,1,4, or a mask such as 0x13 in which bit r is row r. Rows count
    /// from 0 at the top, and the square at the top left is white.
    #[arg(long, value_name = "ROWS", value_parser = values::rows, hide_short_help = true)]
    white_rows: Option<values::Rows>,
}

impl Queens {
    /// The board with its fixed queens and blocked squares. Errors name the squares as the user
    /// wrote them.
    pub fn board(&self, n: u32) -> Result<Board> {
        let queens = on_board(&self.place, n)?;
        let blocked = on_board(&self.block, n)?;
        let board = Board::new(n, &queens).and_then(|board| board.with_blocked(&blocked));
        let board = board.map_err(|error| self.explain(error, n))?;
        match &self.white_rows {
            Some(rows) => {
                board.with_white_rows(rows).map_err(|error| self.explain_white_rows(error, rows, n))
            }
            None => Ok(board),
        }
    }

    fn explain(&self, error: Error, n: u32) -> anyhow::Error {
        let name = |square| self.name_of_queen(square, n);
        let message = match error {
            Error::Attack(a, b) => {
                format!("the queens at {} and {} attack each other", name(a), name(b))
            }
            Error::Blocked(square) => {
                format!("the square {} has a queen, and is blocked too", name(square))
            }
            error => return error.into(),
        };
        Usage(message).into()
    }

    fn explain_white_rows(&self, error: Error, rows: &[u32], n: u32) -> anyhow::Error {
        let message = match error {
            Error::Blocked(square @ (row, _)) => {
                let queen = self.name_of_queen(square, n);
                if rows.contains(&row) {
                    format!("the queen at {queen} is on black, but --white-rows has row {row}")
                } else {
                    format!("the queen at {queen} is on white, but --white-rows lacks row {row}")
                }
            }
            error => format!("--white-rows: {error}"),
        };
        Usage(message).into()
    }

    fn name_of_queen(&self, square: (u32, u32), n: u32) -> &str {
        let mut queens = self.place.iter().flatten();
        let queen = queens.find(|queen| queen.square.on_board(n) == Some(square));
        queen.map_or("", |queen| &queen.name)
    }
}

#[derive(Clone)]
struct NamedSquare {
    square: WrittenSquare,
    /// What a message calls the square.
    name: String,
}

/// The squares of one value. clap would take a plain `Vec` for several values.
type Squares = Vec<NamedSquare>;

fn squares(text: &str) -> Result<Squares, &'static str> {
    const EXPECTED: &str = "a square is row,column from 0 (4,1) or a chess square (b4)";
    let squares = notation::squares(text).ok_or(EXPECTED)?;
    // Our JSON prints no squares as `[]`. An empty value is more likely a mistake in a script.
    if !notation::brackets_match(text) || squares.is_empty() && text.trim() != "[]" {
        return Err(EXPECTED);
    }
    if let [square] = squares[..] {
        return Ok(vec![NamedSquare { square, name: text.split_whitespace().collect() }]);
    }
    let named = |square: WrittenSquare| NamedSquare { square, name: square.to_string() };
    Ok(squares.into_iter().map(named).collect())
}

fn on_board(values: &[Squares], n: u32) -> Result<Vec<(u32, u32)>, Usage> {
    let off_board = |name| {
        let last = n - 1;
        Usage(format!(
            "the square {name} is off the {n}×{n} board, whose rows and columns are 0 to {last}"
        ))
    };
    let squares = values.iter().flatten();
    squares.map(|named| named.square.on_board(n).ok_or_else(|| off_board(&named.name))).collect()
}

#[derive(clap::Args)]
pub struct SymmetryOption {
    /// Only solutions that look the same when turned
    ///
    /// It keeps the solutions that look the same after a half or quarter turn. TURN is `half` for
    /// 180 degrees, or `quarter` for 90 degrees.
    #[arg(long, value_name = "TURN", value_parser = values::symmetry(), hide_short_help = true)]
    pub symmetry: Option<Symmetry>,
}
