//! The eight symmetries of the board, as they act on cells.
//!
//! Of each orbit, only the greatest cell in the order (white queens, p, q, s, t) is counted, and
//! its weight is the orbit's size.

use super::class::{Class, Set};
use crate::board::bits;

pub const SYMMETRIES: usize = 8;

/// The parts of a cell, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    P,
    Q,
    S,
    T,
}

/// A cell's image under each symmetry, the identity first, packed so that integers compare as
/// cells do. The images of a whole cell are those of its four parts, merged.
#[derive(Clone, Copy, Debug)]
pub struct Images(pub [u64; SYMMETRIES]);

impl Images {
    pub fn of_part(class: &Class, part: Part, set: Set) -> Self {
        let is_column = matches!(part, Part::S | Part::T);
        let is_other = matches!(part, Part::Q | Part::T);
        let lines = if is_other { class.other } else { class.lead };
        Images(std::array::from_fn(|symmetry| {
            let [flips_rows, flips_columns, transposes] = [1, 2, 4].map(|bit| symmetry & bit != 0);
            let flipped = if is_column { flips_columns } else { flips_rows };
            let mut image = if flipped { lines.reversed(set) } else { set };
            // On an even board a flip changes the parity of a line, and one flip alone swaps the
            // colours. Out of a lopsided class, that leads to fewer white queens: a lesser cell.
            if !class.is_odd() && flips_rows != flips_columns {
                image = if class.is_balanced() { lines.complement(image) } else { 0 };
            }
            let lands_on_other = is_other != (flipped && !class.is_odd());
            let place = 2 * u32::from(is_column != transposes) + u32::from(lands_on_other);
            u64::from(image) << (48 - 16 * place)
        }))
    }

    pub fn of_unit(class: &Class, p: Set, q: Set) -> Self {
        Self::of_part(class, Part::P, p).merge(&Self::of_part(class, Part::Q, q))
    }

    #[inline(always)]
    pub fn merge(mut self, other: &Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own |= other;
        }
        self
    }

    /// The symmetries, as a mask and without the identity, that tie: they too put `p` first.
    pub fn tying(&self, p: Set) -> u32 {
        (1..SYMMETRIES).map(|i| u32::from(self.0[i] >> 48 == u64::from(p)) << i).sum()
    }

    /// The size of a cell's orbit if the cell is its greatest, and otherwise 0. The cell is this
    /// and the `rest` of its parts. Images under other symmetries than the `tying` ones must be less.
    #[inline(always)]
    pub fn weight(&self, rest: &Self, tying: u32) -> u32 {
        let image = |i: usize| self.0[i % SYMMETRIES] | rest.0[i % SYMMETRIES];
        let (mut greatest, mut fixing) = (true, 1u32);
        for symmetry in bits(tying) {
            greatest &= image(symmetry as usize) <= image(0);
            fixing += u32::from(image(symmetry as usize) == image(0));
        }
        // The symmetries that fix a cell are a subgroup, so they number 1, 2, 4 or 8.
        (u32::from(greatest) * SYMMETRIES as u32) >> fixing.trailing_zeros()
    }
}

/// The weight of a cell that does not tie. A board that is not bare is counted without symmetry.
pub fn full_weight(class: &Class) -> u32 {
    if class.is_bare { SYMMETRIES as u32 } else { 1 }
}

/// The weight of the cell (p, q, s, t).
pub fn weight(class: &Class, [p, q, s, t]: [Set; 4]) -> u32 {
    if !class.is_bare {
        return 1;
    }
    let columns = Images::of_part(class, Part::S, s).merge(&Images::of_part(class, Part::T, t));
    Images::of_unit(class, p, q).weight(&columns, 0b1111_1110)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::bare;
    use crate::work::ROUTES;

    #[test]
    fn weights_add_up_to_the_number_of_cells() {
        for (n, route) in (1..=13).flat_map(|n| ROUTES.map(|route| (n, route))) {
            for class in Class::all(&bare(n), route) {
                let pairs = class.lead.sets().flat_map(|p| class.other.sets().map(move |q| (p, q)));
                let pairs = Vec::from_iter(pairs);
                let mut weights = 0;
                for &(p, q) in &pairs {
                    weights +=
                        pairs.iter().map(|&(s, t)| weight(&class, [p, q, s, t])).sum::<u32>();
                }
                let classes = if class.is_odd() || class.is_balanced() { 1 } else { 2 };
                assert_eq!(weights as usize, classes * pairs.len().pow(2), "{class:?}");
            }
        }
    }
}
