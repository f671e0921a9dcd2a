//! The board, its queens and its solutions.

mod large;
mod motion;
pub mod published;
mod solution;
mod symmetry;

pub use large::{any_solution, check_solution};
pub use motion::Motion;
pub use solution::Solution;
pub use symmetry::Symmetry;

pub use crate::MAX_SIZE;
use crate::error::Error;

/// `(row, column)`, from 0 at the top left.
pub type Square = (u32, u32);

/// The positions of a mask's set bits, in ascending order.
#[inline(always)]
pub fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lowest)
    })
}

pub fn attack(a: Square, b: Square) -> bool {
    let rows = a.0.abs_diff(b.0);
    let columns = a.1.abs_diff(b.1);
    rows == 0 || columns == 0 || rows == columns
}

/// A board with queens on some rows, none attacking another, and perhaps with blocked squares.
///
/// A row or a square that is asked about must be on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    n: u32,
    /// The rows without a queen.
    open_rows: u32,
    /// For an open row, its safe columns. For any other, its queen's column alone.
    masks: [u32; MAX_SIZE as usize],
    /// For each row, the columns on which no queen may stand. They are never safe.
    blocked: [u32; MAX_SIZE as usize],
}

impl Board {
    /// A board with fixed queens. A square that is named twice is one queen.
    pub fn new(n: u32, queens: &[Square]) -> Result<Self, Error> {
        if !(1..=MAX_SIZE).contains(&n) {
            return Err(Error::Size(n));
        }
        let all = u32::MAX >> (MAX_SIZE - n);
        let mut board =
            Board { n, open_rows: all, masks: [all; MAX_SIZE as usize], blocked: [0; _] };
        for &square in queens {
            board = board.with_queen(square)?;
        }
        Ok(board)
    }

    /// The same board with one more fixed queen.
    pub(crate) fn with_queen(self, square: Square) -> Result<Self, Error> {
        if square.0 >= self.n || square.1 >= self.n {
            return Err(Error::OffBoard { square, n: self.n });
        }
        match self.queens().find(|&queen| attack(queen, square)) {
            None if self.is_blocked(square) => Err(Error::Blocked(square)),
            None => Ok(self.with(square)),
            Some(queen) if queen == square => Ok(self),
            Some(queen) => Err(Error::Attack(queen, square)),
        }
    }

    /// The same board with these squares blocked.
    pub fn with_blocked(mut self, squares: &[Square]) -> Result<Self, Error> {
        for &square @ (row, column) in squares {
            if row >= self.n || column >= self.n {
                return Err(Error::OffBoard { square, n: self.n });
            }
            if self.column(row) == Some(column) {
                return Err(Error::Blocked(square));
            }
            self.blocked[row as usize] |= 1 << column;
            self.masks[row as usize] &= !(1 << column);
        }
        Ok(self)
    }

    /// The blocked squares, row by row.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        (0..self.n)
            .flat_map(|row| bits(self.blocked[row as usize]).map(move |column| (row, column)))
    }

    /// Whether no queen may stand on a square.
    pub fn is_blocked(&self, (row, column): Square) -> bool {
        self.blocked[row as usize] >> column & 1 == 1
    }

    /// Whether a square is neither taken nor blocked, and a queen attacks it.
    pub fn is_attacked(&self, square @ (row, column): Square) -> bool {
        !self.is_blocked(square) && self.masks[row as usize] >> column & 1 == 0
    }

    /// Whether the board has a queen or a blocked square.
    pub fn has_restrictions(&self) -> bool {
        self.open_row_count() < self.n || self.blocked().next().is_some()
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.n
    }

    /// The rows without a queen, from the top.
    pub fn open_rows(&self) -> impl Iterator<Item = u32> + use<> {
        bits(self.open_rows)
    }

    pub(crate) fn open_row_count(&self) -> u32 {
        self.open_rows.count_ones()
    }

    /// The columns without a queen, from the left.
    pub(crate) fn open_columns(&self) -> impl Iterator<Item = u32> + use<> {
        let all = u32::MAX >> (MAX_SIZE - self.n);
        bits(self.queens().fold(all, |open, (_, column)| open ^ 1 << column))
    }

    /// The columns of an open row that are neither attacked nor blocked.
    pub(crate) fn safe_columns(&self, row: u32) -> u32 {
        self.masks[row as usize]
    }

    /// The column of a row's queen.
    pub fn column(&self, row: u32) -> Option<u32> {
        (self.open_rows >> row & 1 == 0).then(|| self.masks[row as usize].trailing_zeros())
    }

    /// The queens, from the top.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        (0..self.n).filter_map(|row| Some((row, self.column(row)?)))
    }

    /// The board with one more queen, on a safe square of an open row.
    pub(crate) fn with(mut self, (row, column): Square) -> Self {
        let queen = 1u32 << column;
        for (other, mask) in (0u32..).zip(&mut self.masks) {
            let distance = other.abs_diff(row);
            *mask &= !(queen | queen << distance | queen >> distance);
        }
        self.masks[row as usize] = queen;
        self.open_rows &= !(1 << row);
        self
    }

    /// The safe squares of the first open row, from the left.
    pub(crate) fn next_squares(&self) -> impl Iterator<Item = Square> + use<> {
        let (row, columns) =
            self.open_rows().next().map_or((0, 0), |row| (row, self.safe_columns(row)));
        bits(columns).map(move |column| (row, column))
    }

    /// The board with left and right swapped.
    pub(crate) fn mirrored(&self) -> Self {
        let mirror = |mask: u32| mask.reverse_bits() >> (MAX_SIZE - self.n);
        Board { masks: self.masks.map(mirror), blocked: self.blocked.map(mirror), ..*self }
    }
}
