//! The seeds of a lane: the placements on the lattice of p that use one set of columns.

use super::lattice::{Diagonals, Lattice};
use crate::colour::math::class::Set;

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
}

impl<'a> Seeds<'a> {
    /// The lattice has at least one row.
    pub fn new(lattice: &'a Lattice, columns: Set) -> Self {
        let mut stack = [Partial::default(); 16];
        let untried = columns & lattice.allowed_columns(lattice.rows[0]);
        stack[0] = Partial { taken: 0, free: columns, untried };
        Seeds { lattice, stack, depth: 0 }
    }
}

impl Iterator for Seeds<'_> {
    type Item = Diagonals;

    #[inline]
    fn next(&mut self) -> Option<Diagonals> {
        let (lattice, mut depth) = (self.lattice, self.depth);
        loop {
            while self.stack[depth].untried == 0 {
                depth = depth.checked_sub(1)?;
            }
            let Partial { taken, free, untried } = self.stack[depth];
            let column = untried.trailing_zeros();
            self.stack[depth].untried &= untried - 1;
            let (taken, free) =
                (taken | lattice.queen(lattice.rows[depth], column), free ^ 1 << column);
            let Some(&next_row) = lattice.rows.get(depth + 1) else {
                self.depth = depth;
                return Some(taken);
            };
            depth += 1;
            let untried = free & lattice.open_columns(taken, next_row);
            self.stack[depth] = Partial { taken, free, untried };
        }
    }
}
