//! A set of white rows, which is kept as the squares that it blocks.

use super::count::Count;
use crate::board::{Board, Square};
use crate::error::Error;

impl Count {
    /// Counts only the solutions whose queens on white squares stand in exactly these rows. See
    /// [`Board::with_white_rows`].
    ///
    /// ```
    /// // The solution 1 3 0 2 has its queens on white squares in rows 1 and 2.
    /// assert_eq!(nqueens::Count::new(4).white_rows(&[1, 2]).run(), Ok(1));
    /// ```
    pub fn white_rows(self, rows: &[u32]) -> Self {
        let board = self.problem.board.with_white_rows(rows);
        self.with_board(board)
    }
}

impl Board {
    /// This board with the black squares of these rows blocked, and the white squares of every
    /// other row. A square is white if its row and its column add up to an even number.
    pub fn with_white_rows(self, rows: &[u32]) -> Result<Self, Error> {
        let n = self.size();
        if let Some(&row) = rows.iter().find(|&&row| row >= n) {
            return Err(Error::RowOffBoard { row, n });
        }
        let squares = (0..n).flat_map(|row| (0..n).map(move |column| (row, column)));
        self.with_blocked(&Vec::from_iter(squares.filter(|&square| is_ruled_out(square, rows))))
    }

    /// The rows whose queens must stand on white, if the blocked squares decide the colour of every
    /// row's queen.
    pub fn white_rows(&self) -> Option<Vec<u32>> {
        // The only row of this board has no black square to block.
        if self.size() == 1 {
            return self.is_blocked((0, 0)).then(Vec::new);
        }
        let mut rows = Vec::new();
        for row in 0..self.size() {
            let open = (0..self.size()).map(|column| (row, column));
            let mut open = open.filter(|&square| !self.is_blocked(square));
            if open.clone().all(is_white) {
                rows.push(row);
            } else if open.any(is_white) {
                return None;
            }
        }
        Some(rows)
    }

    /// The blocked squares that [`Board::white_rows`] does not account for.
    pub fn blocked_beyond_white_rows(&self) -> impl Iterator<Item = Square> {
        let rows = self.white_rows();
        self.blocked().filter(move |&square| match &rows {
            Some(rows) => !is_ruled_out(square, rows),
            None => true,
        })
    }
}

fn is_white((row, column): Square) -> bool {
    (row + column).is_multiple_of(2)
}

fn is_ruled_out(square: Square, white_rows: &[u32]) -> bool {
    is_white(square) != white_rows.contains(&square.0)
}
