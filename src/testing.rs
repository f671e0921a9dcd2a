//! Helpers for the unit tests.

use std::io::Write;

use fastrand::Rng;

use crate::board::{Board, Square, bits};

/// Says that a test left something out. It writes past the harness, which hides what passing tests
/// print.
#[allow(clippy::explicit_write)]
pub fn skipped(what: &str) {
    writeln!(std::io::stderr(), "SKIPPED: {what}").unwrap();
}

/// A board with no fixed queens and no blocked squares.
pub fn bare(n: u32) -> Board {
    Board::new(n, &[]).unwrap()
}

/// The queens of every solution of a board, by the plainest search.
pub fn all_solutions(board: &Board) -> Vec<Vec<Square>> {
    if board.open_row_count() == 0 {
        return vec![board.queens().collect()];
    }
    board.next_squares().flat_map(|square| all_solutions(&board.with(square))).collect()
}

/// A random solution, from the top row down. The size must have one.
pub fn random_solution(n: u32, rng: &mut Rng) -> Vec<Square> {
    loop {
        let mut board = Board::new(n, &[]).unwrap();
        while let Some(row) =
            board.open_rows().min_by_key(|&row| board.safe_columns(row).count_ones())
        {
            let Some(column) = rng.choice(Vec::from_iter(bits(board.safe_columns(row)))) else {
                break;
            };
            board = board.with((row, column));
        }
        if board.open_row_count() == 0 {
            return board.queens().collect();
        }
    }
}
