//! A solution, and its eight symmetries.

use std::fmt;

use super::{Board, MAX_SIZE, Square};

/// One queen on each row, none attacking another.
///
/// Solutions of one size compare lexicographically. One prints as its columns: `1 3 0 2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    n: u8,
    columns: [u8; MAX_SIZE as usize],
}

impl Solution {
    /// The column of each row's queen, counted from 0 at the top left.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..usize::from(self.n)]
    }

    /// The start of a solution: a board's queens. [`Solution::place`] must fill the open rows.
    pub(crate) fn begin(board: &Board) -> Self {
        let mut solution = Solution { n: board.size() as u8, columns: [0; MAX_SIZE as usize] };
        board.queens().for_each(|queen| solution.place(queen));
        solution
    }

    pub(crate) fn place(&mut self, (row, column): Square) {
        self.columns[row as usize] = column as u8;
    }

    /// Whether no rotation or reflection of the solution is less than it.
    pub(crate) fn is_least(&self) -> bool {
        let last = u32::from(self.n) - 1;
        (1..8).all(|symmetry| {
            let mut image = *self;
            for (row, &column) in (0..).zip(self.columns()) {
                let row = if symmetry & 1 == 0 { row } else { last - row };
                let column =
                    if symmetry & 2 == 0 { column.into() } else { last - u32::from(column) };
                image.place(if symmetry & 4 == 0 { (row, column) } else { (column, row) });
            }
            *self <= image
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&Vec::from_iter(self.columns().iter().map(u8::to_string)).join(" "))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.columns()).finish()
    }
}
