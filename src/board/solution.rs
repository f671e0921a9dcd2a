//! A solution, and its eight symmetries.

use std::fmt;

use super::{Board, MAX_SIZE, Square, Symmetry};
use crate::error::Error;

/// One queen on each row, none attacking another.
///
/// Solutions of one size compare lexicographically. One prints as its columns: `1 3 0 2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    n: u8,
    columns: [u8; MAX_SIZE as usize],
}

impl Solution {
    /// The solution with a queen in each of these columns, from the top row down.
    ///
    /// ```
    /// use nqueens::{Error, Solution};
    ///
    /// assert_eq!(Solution::from_columns(&[1, 3, 0, 2])?.to_string(), "1 3 0 2");
    /// assert_eq!(Solution::from_columns(&[0, 1]), Err(Error::Attack((0, 0), (1, 1))));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are not 1 to 32 columns, if one is off the board, or if two queens attack each other.
    pub fn from_columns(columns: &[u8]) -> Result<Self, Error> {
        let n = u32::try_from(columns.len()).unwrap_or(u32::MAX);
        let queens = (0..MAX_SIZE).zip(columns).map(|(row, &column)| (row, column.into()));
        Board::new(n, &Vec::from_iter(queens)).map(|board| Solution::begin(&board))
    }

    /// The solution after a quarter turn clockwise.
    #[must_use]
    pub fn turned(&self) -> Self {
        self.image(|(row, column), last| (column, last - row))
    }

    /// The solution with left and right swapped.
    #[must_use]
    pub fn reflected(&self) -> Self {
        self.image(|(row, column), last| (row, last - column))
    }

    /// The solution with each queen moved by `symmetry`, which gets her square and the number of
    /// the last row.
    fn image(&self, symmetry: impl Fn(Square, u32) -> Square) -> Self {
        let mut image = *self;
        for (row, &column) in (0..).zip(self.columns()) {
            image.place(symmetry((row, column.into()), u32::from(self.n) - 1));
        }
        image
    }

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

    /// Whether the turn leaves the solution unchanged.
    pub(crate) fn keeps(&self, symmetry: Symmetry) -> bool {
        *self == (0..4 / symmetry.order()).fold(*self, |image, _| image.turned())
    }

    /// Whether no rotation or reflection of the solution is less than it.
    pub(crate) fn is_least(&self) -> bool {
        let mut image = *self;
        (0..4).all(|_| {
            image = image.turned();
            *self <= image && *self <= image.reflected()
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
