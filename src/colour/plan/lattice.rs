//! A lattice of one colour, as a join searches it.

use super::view::{Of, Window};
use crate::board::{Board, bits};
use crate::colour::math::class::Set;

/// The diagonals that some queens of one colour take, a bit for each. Two placements go together
/// exactly if theirs share no bit.
pub type Diagonals = u64;

/// The most rows that a lattice has, and the most columns.
pub const MAX_TRACKS: usize = 17;

/// The squares in some rows of one parity and in all columns of one parity. Both count from 0
/// within the lattice.
#[derive(Clone, Debug)]
pub struct Lattice {
    /// The rows to fill: those of fixed queens, and then the most central, whose queens attack the most.
    pub rows: Vec<u32>,
    /// The columns of those fixed queens.
    pub fixed: Vec<u32>,
    /// The number of columns.
    pub width: u32,
    /// The low bits of [`Diagonals`] that are in use.
    pub diagonals: usize,
    /// The bits of the two diagonals through its first square.
    corner: (u32, u32),
    first_row: u32,
    /// For each row, its own or not, the columns on which a queen may stand.
    allowed: [Set; MAX_TRACKS],
}

/// Whether a frame has a bit for each diagonal. One of 33 × 33 has 66 of them, but those of its
/// corners have one square each, and need none: the two bottom corners share a bit, which is
/// harmless since they share a row, and the bit of the top right one is lost.
pub fn fits(rows: &Window, columns: &Window) -> bool {
    rows.size() + columns.size() <= 65 || (rows.size(), columns.size()) == (33, 33)
}

impl Lattice {
    /// The lattice of p or of q, with these rows. The windows must [fit](fits). Unless the board is
    /// bare, they are the board itself.
    pub fn new(board: &Board, of: Of, [rows, columns]: [&Window; 2], its_rows: Set) -> Self {
        let (first_row, height) = rows.tracks(of);
        let (first_column, width) = columns.tracks(of);
        let diagonals = (rows.size() + columns.size()) / 2;
        let first_falling = diagonals.min(32);
        let mut lattice = Lattice {
            rows: bits(its_rows).collect(),
            fixed: Vec::new(),
            width,
            diagonals: (first_falling + diagonals).min(Diagonals::BITS) as usize,
            corner: (
                (first_row + first_column) / 2,
                first_falling + (first_column + rows.size() - 1 - first_row) / 2,
            ),
            first_row,
            allowed: [(1 << width) - 1; _],
        };
        let from_centre = |&row: &u32| (2 * (first_row + 2 * row) + 1).abs_diff(rows.size());
        lattice.rows.sort_by_key(from_centre);
        if board.has_restrictions() {
            let fixed = |&row: &u32| board.column(first_row + 2 * row);
            lattice.rows.sort_by_key(|row| fixed(row).is_none());
            lattice.fixed = lattice.rows.iter().map_while(|row| Some(fixed(row)? / 2)).collect();
            for (row, allowed) in (0..height).zip(&mut lattice.allowed) {
                let safe = bits(board.safe_columns(first_row + 2 * row));
                *allowed = safe.filter(|at| at % 2 == first_column).map(|at| 1 << (at / 2)).sum();
            }
        }
        lattice
    }

    pub fn all_columns(&self) -> Set {
        (1 << self.width) - 1
    }

    /// A row's number among those of both lattices.
    pub fn track(&self, row: u32) -> u32 {
        self.first_row + 2 * row
    }

    /// The columns of a row that are neither blocked nor attacked by a fixed queen.
    #[inline(always)]
    pub fn allowed_columns(&self, row: u32) -> Set {
        self.allowed[row as usize]
    }

    /// The bits of the two diagonals through a row's first square. Column j adds j to both.
    #[inline(always)]
    pub fn first_diagonals(&self, row: u32) -> (u32, u32) {
        (self.corner.0 + row, self.corner.1 - row)
    }

    /// The diagonals of a queen.
    #[inline(always)]
    pub fn queen(&self, row: u32, column: u32) -> Diagonals {
        let (rising, falling) = self.first_diagonals(row);
        (1 << rising | 1 << falling) << column
    }

    /// The allowed columns of `row` that lie on none of these diagonals.
    #[inline(always)]
    pub fn open_columns(&self, taken: Diagonals, row: u32) -> Set {
        let (rising, falling) = self.first_diagonals(row);
        self.allowed_columns(row) & !(taken >> rising | taken >> falling) as Set
    }
}
