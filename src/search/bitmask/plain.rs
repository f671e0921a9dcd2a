//! The textbook recursion on masks, and the plain twin of the vector kernel.

use super::{Row, open_rows};
use crate::board::{Board, bits};
use crate::search::Step;

/// Takes every step towards the solutions of `board`, until `visit` fails.
pub fn search<E>(board: &Board, visit: &mut impl FnMut(Step) -> Result<(), E>) -> Result<(), E> {
    match open_rows(board, 0).split_first() {
        Some((row, below)) => fill(row.number, row.safe, below, [u32::MAX, 0, 0], visit),
        None => visit(Step::Solved),
    }
}

/// Tries each `open` column of `row`, and for each fills the open rows below.
fn fill<E>(
    row: u32,
    open: u32,
    below: &[Row],
    [free, left, right]: [u32; 3],
    visit: &mut impl FnMut(Step) -> Result<(), E>,
) -> Result<(), E> {
    for column in bits(open) {
        visit(Step::Place((row, column)))?;
        if let Some((next, below)) = below.split_first() {
            let queen = 1 << column;
            let free = free ^ queen;
            let left = (left | queen) << next.gap;
            let right = (right | queen) >> next.gap;
            let open = next.safe & free & !(left | right);
            if open != 0 {
                fill(next.number, open, below, [free, left, right], visit)?;
            }
        } else {
            visit(Step::Solved)?;
        }
        visit(Step::Backtrack((row, column)))?;
    }
    Ok(())
}
