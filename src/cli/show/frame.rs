//! A search as frames: each step, with the board after it. The trace and its pictures draw these.

use super::selection::Selection;
use crate::Solution;
use crate::board::{Board, Square, bits};
use crate::cli::words;
use crate::search::Step;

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

    /// A row further down may have no safe square either, but the search has not looked there.
    pub fn stuck_row(&self) -> Option<StuckRow> {
        let row = self.board.open_rows().next()?;
        let (last_tried, reason) = match self.step {
            Step::Backtrack((_, column)) => (Some(column), "every safe square was tried"),
            _ if self.board.blocked().any(|square| square.0 == row) => {
                (None, "every square is attacked or blocked")
            }
            _ => (None, "every square is attacked"),
        };
        let tried = |column| Some(column) <= last_tried;
        bits(self.board.safe_columns(row)).all(tried).then_some(StuckRow { row, reason })
    }
}

/// Whether a square is neither taken nor blocked, and a queen attacks it.
pub fn is_attacked(board: &Board, (row, column): Square) -> bool {
    match board.column(row) {
        _ if board.is_blocked((row, column)) => false,
        Some(queen) => column != queen,
        None => board.safe_columns(row) >> column & 1 == 0,
    }
}

pub fn attacked_squares(board: &Board) -> impl Iterator<Item = Square> {
    let n = board.size();
    (0..n * n).map(move |index| (index / n, index % n)).filter(|&at| is_attacked(board, at))
}

/// Visits each frame of the selection's search, until `visit` fails.
pub fn each<E>(
    selection: &Selection,
    mut visit: impl FnMut(&Frame) -> Result<(), E>,
) -> Result<Totals, E> {
    let (mut board, mut earlier_boards) = (selection.board, Vec::new());
    let mut totals = Totals::default();
    // The search ends early with `None` at the last solution wanted, and with `Some` on an error.
    let ended = selection.search.steps(&selection.board, &mut |step| {
        if totals.solutions == selection.goal.most_solutions() {
            return Err(None);
        }
        match step {
            Step::Place(square) => {
                totals.placements += 1;
                earlier_boards.push(board);
                board = board.with(square);
            }
            Step::Backtrack(_) => {
                totals.backtracks += 1;
                board = earlier_boards.pop().expect("a queen was placed");
            }
            Step::Solved if selection.wants(&Solution::begin(&board)) => totals.solutions += 1,
            Step::Solved => return Ok(()),
        }
        visit(&Frame { step, board, totals }).map_err(Some)
    });
    ended.err().flatten().map_or(Ok(totals), Err)
}
