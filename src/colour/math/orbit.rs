//! The eight symmetries of the board, as they act on cells.
//!
//! Of each orbit, only the greatest cell in the order (white queens, p, q, s, t) is counted, and
//! its weight is the orbit's size. The p are compared by their [`Order`](super::order::Order), and
//! the other sets by value.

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
    /// The images of one part of a cell. `ranks` are those of the sets in p's place.
    pub fn of_part(class: &Class, ranks: &[u16], part: Part, set: Set) -> Self {
        let is_column = matches!(part, Part::S | Part::T);
        let is_other = matches!(part, Part::Q | Part::T);
        let tracks = if is_other { class.other } else { class.lead };
        Images(std::array::from_fn(|symmetry| {
            let [flips_rows, flips_columns, transposes] = [1, 2, 4].map(|bit| symmetry & bit != 0);
            let flipped = if is_column { flips_columns } else { flips_rows };
            let mut image = if flipped { tracks.reversed(set) } else { set };
            // On an even board a flip changes the parity of a track, and one flip alone swaps the
            // colours. Out of a lopsided class, that leads to fewer white queens: a lesser cell.
            if !class.is_odd() && flips_rows != flips_columns {
                if !class.is_balanced() {
                    return 0;
                }
                image = tracks.complement(image);
            }
            let lands_on_other = is_other != (flipped && !class.is_odd());
            let landing = 2 * u32::from(is_column != transposes) + u32::from(lands_on_other);
            let image = if landing == 0 { ranks[image as usize].into() } else { image };
            u64::from(image) << (48 - 16 * landing)
        }))
    }

    #[inline(always)]
    pub fn merge(mut self, other: &Self) -> Self {
        for (image, other) in self.0.iter_mut().zip(other.0) {
            *image |= other;
        }
        self
    }

    /// The symmetries, as a mask and without the identity, that put a set of at least this rank
    /// in p's place.
    pub fn tying(&self, rank: u16) -> u32 {
        (1..SYMMETRIES).map(|i| u32::from(self.0[i] >> 48 >= u64::from(rank)) << i).sum()
    }

    /// The size of a cell's orbit if the cell is its greatest, and otherwise 0. The cell is this
    /// and the `rest` of its parts. Images under other symmetries than the `tying` ones must be less.
    #[inline(always)]
    pub fn weight(&self, rest: &Self, tying: u32) -> u32 {
        let image = |i: usize| self.0[i % SYMMETRIES] | rest.0[i % SYMMETRIES];
        let mut greatest = true;
        let mut fixing = 1u32;
        for symmetry in bits(tying) {
            greatest &= image(symmetry as usize) <= image(0);
            fixing += u32::from(image(symmetry as usize) == image(0));
        }
        // The symmetries that fix a cell are a subgroup, so they number 1, 2, 4 or 8.
        (u32::from(greatest) * SYMMETRIES as u32) >> fixing.trailing_zeros()
    }
}
