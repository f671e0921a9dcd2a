//! The seeds of a lane: the placements on the lattice of p that use one set of columns.

use super::lattice::{Diagonals, Lattice};
use crate::colour::math::class::Set;

/// The last rows are filled in all orders at once, without a branch. Most of a search's branches
/// would be there, and a processor cannot predict them.
const LAST_ROWS: usize = 3;
const ORDERS: [[usize; LAST_ROWS]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// About so many seeds are found at a time.
const AT_A_TIME: usize = 32;

/// Queens on the first rows of a lattice.
#[derive(Clone, Copy, Default)]
struct Partial {
    taken: Diagonals,
    free: Set,
    /// The open columns of the next row that are still to try.
    untried: Set,
}

/// A lane can have a million seeds, so they are found as they are needed.
pub struct Seeds<'a> {
    lattice: &'a Lattice,
    stack: [Partial; 16],
    depth: usize,
    /// Seeds that have been found but not taken.
    found: [Diagonals; AT_A_TIME + ORDERS.len()],
    len: usize,
}

impl<'a> Seeds<'a> {
    /// The seeds with these columns. The lattice has at least one row.
    pub fn new(lattice: &'a Lattice, columns: Set) -> Self {
        let mut stack = [Partial::default(); 16];
        let untried = columns & lattice.allowed_columns(lattice.rows[0]);
        stack[0] = Partial { taken: 0, free: columns, untried };
        Seeds { lattice, stack, depth: 0, found: [0; _], len: 0 }
    }

    /// Goes on with the search until it has found some seeds, or is over.
    fn search(&mut self) {
        let lattice = self.lattice;
        while self.len < AT_A_TIME {
            while self.stack[self.depth].untried == 0 {
                let Some(above) = self.depth.checked_sub(1) else { return };
                self.depth = above;
            }
            let Partial { taken, free, untried } = self.stack[self.depth];
            let column = untried.trailing_zeros();
            self.stack[self.depth].untried &= untried - 1;
            let taken = taken | lattice.queen(lattice.rows[self.depth], column);
            let free = free ^ 1 << column;
            match lattice.rows[self.depth + 1..] {
                [] => self.keep(taken, true),
                [a, b, c] => self.finish(taken, free, [a, b, c]),
                [next_row, ..] => {
                    self.depth += 1;
                    let untried = free & lattice.open_columns(taken, next_row);
                    self.stack[self.depth] = Partial { taken, free, untried };
                }
            }
        }
    }

    /// Keeps every way to put queens on the last rows, in the three free columns.
    #[inline(always)]
    fn finish(&mut self, taken: Diagonals, free: Set, rows: [u32; LAST_ROWS]) {
        let columns = [free.trailing_zeros(), (free & (free - 1)).trailing_zeros(), free.ilog2()];
        // A queen on a square that is not open takes every diagonal, so that she goes with no other.
        let mut queens = [[0; LAST_ROWS]; LAST_ROWS];
        for (queens, row) in queens.iter_mut().zip(rows) {
            let open = self.lattice.open_columns(taken, row);
            for (queen, column) in queens.iter_mut().zip(columns) {
                let unless_open = Diagonals::from(open >> column & 1).wrapping_sub(1);
                *queen = self.lattice.queen(row, column) | unless_open;
            }
        }
        for [x, y, z] in ORDERS {
            let [a, b, c] = [queens[0][x], queens[1][y], queens[2][z]];
            self.keep(taken | a | b | c, a & b | (a | b) & c == 0);
        }
    }

    #[inline(always)]
    fn keep(&mut self, seed: Diagonals, is_safe: bool) {
        self.found[self.len] = seed;
        self.len += usize::from(is_safe);
    }
}

impl Iterator for Seeds<'_> {
    type Item = Diagonals;

    #[inline]
    fn next(&mut self) -> Option<Diagonals> {
        if self.len == 0 {
            self.search();
        }
        self.len = self.len.checked_sub(1)?;
        Some(self.found[self.len])
    }
}
