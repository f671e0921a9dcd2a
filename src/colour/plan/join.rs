//! One colour's half of a piece.

use std::cmp::Reverse;

use super::cover::{Core, TailLength, cover};
use crate::board::bits;
use crate::colour::math::class::{Class, Colour, Set};
use crate::colour::math::lattice::Lattice;

/// In place of a target's number: a column set whose count is not wanted.
pub const NO_TARGET: u16 = u16::MAX;

/// The counts of one colour that a piece wants: one for each lane, unit and target. Column sets are
/// those that the colour itself uses.
pub struct Join {
    /// The lattice of p. Its placements are the *seeds*.
    pub of_p: Lattice,
    /// The lattice of q, with the rows of all units.
    pub of_q: Lattice,
    /// The column sets in the lattice of p.
    pub lanes: Vec<Set>,
    /// The column sets in the lattice of q.
    pub targets: Vec<Set>,
    /// For each column set, its place in `targets`.
    pub target_of: Vec<u16>,
    /// For each size up to a core's, the column sets that lie within a target, in ascending order.
    pub column_sets: Vec<Vec<Set>>,
    /// The board rows of each unit.
    pub units: Vec<Set>,
    /// None if the units have too few rows for a tail.
    pub cores: Vec<Core>,
    pub tail_length: TailLength,
}

impl Join {
    pub fn new(
        class: &Class,
        colour: Colour,
        p: Set,
        qs: &[Set],
        lanes: Vec<Set>,
        targets: Vec<Set>,
        longest: TailLength,
    ) -> Self {
        let rows = class.other;
        let on_board =
            |q: Set| bits(rows.used_by(colour, q)).map(|i| 1 << (2 * i + rows.parity)).sum();
        let units: Vec<Set> = qs.iter().map(|&q| on_board(q)).collect();
        let any_unit = qs.iter().fold(0, |any, &q| any | rows.used_by(colour, q));
        let of_q = class.lattice_of_q(colour, rows.used_by(colour, any_unit));
        let unit_rows = units[0].count_ones() as usize;
        let tail_length = if unit_rows >= longest.rows() { longest } else { TailLength::Short };
        let core_rows = unit_rows.checked_sub(tail_length.rows());
        // A fixed queen's row comes first in every core, so only the sets with her column have states.
        let fixed = of_q.rows.iter().map_while(|&row| Some((row, class.board.column(row)? / 2)));
        let fixed = Vec::from_iter(fixed.take(core_rows.unwrap_or(0)));
        let in_every_core = fixed.iter().map(|&(row, _)| 1 << row).sum();
        let cores =
            core_rows.map_or_else(Vec::new, |_| cover(&of_q, &units, in_every_core, tail_length));

        let mut target_of = vec![NO_TARGET; 1 << of_q.width];
        for (target, &set) in (0..).zip(&targets) {
            target_of[set as usize] = target;
        }
        let mut column_sets = subsets(&target_of, core_rows.unwrap_or(0));
        for (size, sets) in column_sets.iter_mut().enumerate() {
            let needed: Set = fixed.iter().take(size).map(|&(_, column)| 1 << column).sum();
            sets.retain(|set| set & needed == needed);
        }
        Join {
            of_p: class.lattice_of_p(colour, p),
            of_q,
            lanes,
            targets,
            target_of,
            column_sets,
            units,
            cores,
            tail_length,
        }
    }
}

/// The sets that lie within a target, by size up to `most`.
fn subsets(target_of: &[u16], most: usize) -> Vec<Vec<Set>> {
    let mut wanted = Vec::from_iter(target_of.iter().map(|&target| target != NO_TARGET));
    for column in 0..target_of.len().ilog2() {
        for pair in wanted.chunks_mut(2 << column) {
            let (without, with) = pair.split_at_mut(1 << column);
            without.iter_mut().zip(with).for_each(|(without, with)| *without |= *with);
        }
    }
    let mut by_size = vec![Vec::new(); most + 1];
    for set in (0..target_of.len() as Set).filter(|&set| wanted[set as usize]) {
        if let Some(same_size) = by_size.get_mut(set.count_ones() as usize) {
            same_size.push(set);
        }
    }
    by_size
}

/// Orders column sets so that neighbours have about as many states, and so fill their lanes alike.
/// Queens far from the centre attack the least.
pub fn sort_lanes(lattice: &Lattice, sets: &mut [Set]) {
    let from_centre = |i: u32| (4 * i + 2 * lattice.column_parity + 1).abs_diff(lattice.n);
    sets.sort_by_cached_key(|&set| Reverse(bits(set).map(|i| from_centre(i).pow(2)).sum::<u32>()));
}
