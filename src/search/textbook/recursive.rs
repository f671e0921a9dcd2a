//! Backtracking by recursion, with one call for each row.

use super::{columns_of, is_safe};
use crate::board::Board;
use crate::search::Step;

/// Takes every step towards the solutions of `board`, until `visit` fails.
pub fn search<E>(board: &Board, visit: &mut impl FnMut(Step) -> Result<(), E>) -> Result<(), E> {
    match Vec::from_iter(board.open_rows()).split_first() {
        Some((&row, below)) => fill(board, &mut columns_of(board), row, below, visit),
        None => visit(Step::Solved),
    }
}

/// Tries each safe column of `row`, and for each fills the open rows below.
fn fill<E>(
    board: &Board,
    columns: &mut [Option<u32>],
    row: u32,
    below: &[u32],
    visit: &mut impl FnMut(Step) -> Result<(), E>,
) -> Result<(), E> {
    for column in 0..columns.len() as u32 {
        if is_safe(board, columns, (row, column)) {
            columns[row as usize] = Some(column);
            visit(Step::Place((row, column)))?;
            match below.split_first() {
                Some((&next, below)) => fill(board, columns, next, below, visit)?,
                None => visit(Step::Solved)?,
            }
            columns[row as usize] = None;
            visit(Step::Backtrack((row, column)))?;
        }
    }
    Ok(())
}
