//! Row-by-row backtracking over an array of columns: the textbook, and the oracle of the tests.

pub mod iterative;
pub mod recursive;

use crate::board::{Board, Square, attack};

/// The column of each row's queen, if it has one.
fn columns_of(board: &Board) -> Vec<Option<u32>> {
    (0..board.size()).map(|row| board.column(row)).collect()
}

fn is_safe(board: &Board, columns: &[Option<u32>], square: Square) -> bool {
    (0..)
        .zip(columns)
        .all(|(row, column)| column.is_none_or(|column| !attack((row, column), square)))
        && !board.is_blocked(square)
}
