//! Backtracking by a loop. The array of columns is the only stack.

use super::{columns_of, is_safe};
use crate::board::Board;
use crate::search::Step;

/// Takes every step towards the solutions of `board`, until `visit` fails.
pub fn search<E>(board: &Board, visit: &mut impl FnMut(Step) -> Result<(), E>) -> Result<(), E> {
    let rows = Vec::from_iter(board.open_rows());
    let mut columns = columns_of(board);
    // The first `placed` open rows have a queen, and the next is tried from column `from` on.
    let mut placed = 0;
    let mut from = 0;
    loop {
        if let Some(&row) = rows.get(placed) {
            if let Some(column) =
                (from..board.size()).find(|&column| is_safe(board, &columns, (row, column)))
            {
                columns[row as usize] = Some(column);
                visit(Step::Place((row, column)))?;
                placed += 1;
                from = 0;
                continue;
            }
        } else {
            visit(Step::Solved)?;
        }
        if placed == 0 {
            return Ok(());
        }
        placed -= 1;
        let row = rows[placed];
        let column = columns[row as usize].take().expect("the row has a queen");
        visit(Step::Backtrack((row, column)))?;
        from = column + 1;
    }
}
