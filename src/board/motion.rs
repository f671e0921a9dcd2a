//! The eight ways to turn or reflect a board.

use super::{Board, Square};

/// A turn or a reflection of the board. It takes solutions to solutions.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    flips_rows: bool,
    flips_columns: bool,
    /// Whether rows and columns change places, after the flips.
    transposes: bool,
}

impl Motion {
    /// All eight motions. The first leaves every square where it is.
    pub fn all() -> impl Iterator<Item = Motion> {
        (0..8).map(|bits| Motion {
            flips_rows: bits & 1 != 0,
            flips_columns: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// The image of a square of an n × n board.
    pub fn apply(self, n: u32, (row, column): Square) -> Square {
        let row = if self.flips_rows { n - 1 - row } else { row };
        let column = if self.flips_columns { n - 1 - column } else { column };
        if self.transposes { (column, row) } else { (row, column) }
    }

    /// The image of a board, which has as many solutions.
    pub fn apply_to_board(self, board: &Board) -> Board {
        let n = board.size();
        let queens = Vec::from_iter(board.queens().map(|queen| self.apply(n, queen)));
        let blocked = Vec::from_iter(board.blocked().map(|square| self.apply(n, square)));
        let image = Board::new(n, &queens).and_then(|image| image.with_blocked(&blocked));
        image.expect("the image of a valid board is valid")
    }
}
