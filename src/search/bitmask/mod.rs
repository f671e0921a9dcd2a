//! The bitmask search.
//!
//! A partial board is three masks: the columns that are free, and the squares of the next row that
//! are attacked along each diagonal. Going down a row shifts the diagonals by one.

pub mod plain;
mod stack;
pub mod vector;

use crate::board::Board;

/// An open row, as the search meets it.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    number: u32,
    /// The columns that the board itself leaves safe. So its restrictions prune from the start.
    safe: u32,
    /// How far the row lies below the open row before it.
    gap: u32,
}

/// The open rows from row `first` down.
fn open_rows(board: &Board, first: u32) -> Vec<Row> {
    let mut above = 0;
    let row = |number| Row {
        number,
        safe: board.safe_columns(number),
        gap: number - std::mem::replace(&mut above, number),
    };
    board.open_rows().filter(|&number| number >= first).map(row).collect()
}
