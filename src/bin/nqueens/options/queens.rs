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
    /// They are written as for --place.
    #[arg(long, value_name = "SQUARE", value_parser = squares, allow_hyphen_values = true, hide_short_help = true)]
    block: Vec<Squares>,
}

impl Queens {
    /// The board with its fixed queens and blocked squares. Errors name the squares as the user
    /// wrote them.
    pub fn board(&self, n: u32) -> Result<Board> {
        let (queens, blocked) = (on_board(&self.place, n)?, on_board(&self.block, n)?);
        let name = |square| {
            let mut fixed = self.place.iter().flatten();
            fixed.find(|queen| queen.0.on_board(n) == Some(square)).map_or("", |queen| &queen.1)
        };
        let board = Board::new(n, &queens).and_then(|board| board.with_blocked(&blocked));
        board.map_err(|error| match error {
            Error::Attack(a, b) => {
                Usage(format!("the queens at {} and {} attack each other", name(a), name(b))).into()
            }
            Error::Blocked(square) => {
                Usage(format!("the square {} has a queen, and is blocked too", name(square))).into()
            }
            error => error.into(),
        })
    }
}

/// The squares of one value, each with its name for a message.
type Squares = Vec<(WrittenSquare, String)>;

/// Our JSON prints no squares as `[]`. An empty value is more likely a mistake in a script.
fn squares(text: &str) -> Result<Squares, &'static str> {
    match notation::squares(text).filter(|_| notation::brackets_match(text)).as_deref() {
        Some(&[only]) => Ok(vec![(only, text.split_whitespace().collect())]),
        Some(squares) if !squares.is_empty() || text.trim() == "[]" => {
            Ok(squares.iter().map(|&square| (square, square.to_string())).collect())
        }
        _ => Err("a square is row,column from 0 (4,1) or a chess square (b4)"),
    }
}

fn on_board(values: &[Squares], n: u32) -> Result<Vec<(u32, u32)>, Usage> {
    let off_board = |name| {
        let last = n - 1;
        Usage(format!(
            "the square {name} is off the {n}×{n} board, whose rows and columns are 0 to {last}"
        ))
    };
    let squares = values.iter().flatten();
    squares.map(|(square, name)| square.on_board(n).ok_or_else(|| off_board(name))).collect()
}

#[derive(clap::Args)]
pub struct SymmetryOption {
    /// half or quarter: only what this turn keeps
    ///
    /// Only the solutions that a turn by 180 or by 90 degrees leaves unchanged.
    #[arg(long, value_name = "TURN", value_parser = values::symmetry(), hide_short_help = true)]
    pub symmetry: Option<Symmetry>,
}
