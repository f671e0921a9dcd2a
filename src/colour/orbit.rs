//! The eight symmetries of the board, as they act on cells.
//!
//! Of each orbit, only the greatest cell in the order (white queens, p, q, s, t) is counted, and
//! its weight is the orbit's size.

use super::class::{Class, Set};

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
#[repr(transparent)]
pub struct Images([u64; SYMMETRIES]);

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

    /// The size of a whole cell's orbit if the cell is its greatest, and otherwise 0.
    #[inline(always)]
    pub fn weight(&self) -> u32 {
        const ORBIT_BY_FIXING_SYMMETRIES: [u32; 16] =
            [0, 8, 4, 0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
        let (mut greater, mut equal) = (0u8, 0u8);
        for (i, image) in self.0.into_iter().enumerate() {
            greater |= u8::from(image > self.0[0]) << i;
            equal |= u8::from(image == self.0[0]) << i;
        }
        u32::from(greater == 0) * ORBIT_BY_FIXING_SYMMETRIES[equal.count_ones() as usize]
    }
}

/// The weight of the cell (p, q, s, t).
pub fn weight(class: &Class, [p, q, s, t]: [Set; 4]) -> u32 {
    let columns = Images::of_part(class, Part::S, s).merge(&Images::of_part(class, Part::T, t));
    Images::of_unit(class, p, q).merge(&columns).weight()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::ROUTES;

    #[test]
    fn weights_add_up_to_the_number_of_cells() {
        for (n, route) in (1..=13).flat_map(|n| ROUTES.map(|route| (n, route))) {
            for class in Class::all(n, route) {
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
