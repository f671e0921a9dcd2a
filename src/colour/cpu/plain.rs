//! The plain twin of the search and the tails: it finishes one seed at a time, in every way.
//!
//! It also counts the lattices that have too few rows for a tail.

use super::table::Table;
use crate::board::bits;
use crate::colour::math::class::Set;
use crate::colour::math::lattice::{Diagonals, Lattice};
use crate::colour::plan::{Join, Layout, NO_TARGET, Seeds};

/// Counts a group of a join's lanes into an empty table.
pub fn count(join: &Join, layout: &Layout, lanes: &[Set], table: &mut Table) {
    for (unit, &rows) in join.units.iter().enumerate() {
        let rows = Vec::from_iter(bits(rows));
        for (lane, &columns) in lanes.iter().enumerate() {
            for seed in Seeds::new(&join.of_p, columns) {
                fill(&join.of_q, &rows, seed, 0, &mut |columns| match join.target_of
                    [columns as usize]
                {
                    NO_TARGET => {}
                    target => table.add_one(layout.line(unit, target), lane),
                });
            }
        }
    }
}

fn fill(lattice: &Lattice, rows: &[u32], taken: Diagonals, used: Set, found: &mut impl FnMut(Set)) {
    let Some((&row, below)) = rows.split_first() else { return found(used) };
    for column in bits(lattice.open_columns(taken, row) & !used) {
        fill(lattice, below, taken | lattice.queen(row, column), used | 1 << column, found);
    }
}
