//! A search as frames: each step, with the board after it. The trace and its pictures draw these.

use nqueens::{Board, Square, Step};

use crate::output::words;

/// What a search has done so far.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub placements: usize,
    pub backtracks: usize,
    pub solutions: usize,
}

impl Totals {
    pub fn steps(&self) -> usize {
        self.placements + self.backtracks
    }

    pub fn sentence(&self) -> String {
        let placements = words::counted(self.placements, "placement");
        format!("{placements}, {}", words::counted(self.backtracks, "backtrack"))
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub step: Step,
    pub board: Board,
    pub totals: Totals,
}

/// The row that the search must fill next, when it has no square left.
#[derive(Clone, Copy)]
pub struct StuckRow {
    pub row: u32,
    pub reason: &'static str,
}

impl Frame {
    pub fn sentence(&self) -> String {
        match self.step {
            Step::Place((row, column)) => format!("queen on row {row}, column {column}"),
            Step::Backtrack((row, column)) if column + 1 == self.board.size() => {
                format!("back to row {row}, with no column left")
            }
            Step::Backtrack((row, column)) => {
                format!("back to row {row}, going on from column {}", column + 1)
            }
            Step::Solved => format!("solution {}", self.totals.solutions),
        }
    }

    /// The next row to fill, if it has no square left to try. A row further down may have none
    /// either, but the search has not looked there.
    pub fn stuck_row(&self) -> Option<StuckRow> {
        let row = self.board.open_rows().next()?;
        let (last_tried, reason) = match self.step {
            Step::Backtrack((_, column)) => (Some(column), "every safe square was tried"),
            _ if self.board.blocked().any(|square| square.0 == row) => {
                (None, "every square is attacked or blocked")
            }
            _ => (None, "every square is attacked"),
        };
        let is_left = |column| Some(column) > last_tried && is_free(&self.board, (row, column));
        (!(0..self.board.size()).any(is_left)).then_some(StuckRow { row, reason })
    }
}

fn is_free(board: &Board, square: Square) -> bool {
    !board.is_attacked(square) && !board.is_blocked(square)
}

/// Whether the next row to fill has no square for a queen.
pub fn is_dead_end(board: &Board) -> bool {
    let is_full = |row| (0..board.size()).all(|column| !is_free(board, (row, column)));
    board.open_rows().next().is_some_and(is_full)
}

pub fn attacked_squares(board: &Board) -> impl Iterator<Item = Square> {
    let n = board.size();
    (0..n * n).map(move |index| (index / n, index % n)).filter(|&at| board.is_attacked(at))
}
