//! The fast join: one index against the queries of several units that share their prefix rows.
//!
//! ```text
//! for each window of the index's lanes:
//!     for each prefix, a queen at a time:
//!         sieve out the placements that the new queen attacks    (about two in three)
//!     bit-slice the survivors into blocks
//!     for each unit, and each of its queries with that prefix:
//!         AND the lines of each block for the query's other queens, and count what is left
//! ```
//!
//! A queen in the prefix thins the queries tenfold but the index only threefold, so it is the index
//! that is sliced: its blocks stay full for longer. The units share the cost of slicing.

use super::block::{Block, MAX_STACK, OpenSquares, Slicer};
use super::histogram::Histogram;
use super::index::Index;
use super::leaf::{Leaf, Notes, Tables};
use super::queries::Queries;
use super::sieve::Survivors;
use super::{dense, sparse};
use crate::colour::math::lattice::{Lattice, Placement};
use crate::simd::{ByteOps, LINE};
use crate::work::{PieceHandle, Stopped};

/// How the survivors of a leaf reach the histogram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Dense,
    Sparse,
}

impl Kernel {
    /// The lanes in a window. The sparse kernel takes all at once, and reads a word's lane from it.
    pub fn window(self) -> usize {
        match self {
            Kernel::Dense => LINE,
            Kernel::Sparse => 1 << u16::BITS,
        }
    }
}

/// One thread's memory for joins.
pub struct Joiner {
    tables: Box<Tables>,
    /// The survivors of each length of prefix.
    levels: Vec<Survivors>,
    marks: Vec<(u32, u8)>,
}

impl Default for Joiner {
    fn default() -> Self {
        let (open, stack) = (OpenSquares::default(), [Block::EMPTY; MAX_STACK]);
        let tables = Box::new(Tables { open, slicer: Slicer::EMPTY, stack, notes: Notes::EMPTY });
        Joiner { tables, levels: Vec::new(), marks: Vec::new() }
    }
}

/// A join to do.
pub struct Join<'a> {
    pub kernel: Kernel,
    pub index: &'a Index,
    /// At least one, all with the same prefix rows.
    pub lists: &'a [&'a Queries],
    pub handle: &'a PieceHandle<'a>,
}

impl Joiner {
    /// Adds the surviving pairs of each list to its histogram, whose rows set the limit on ranks.
    pub fn join<I: ByteOps>(
        &mut self,
        isa: I,
        join: &Join,
        histograms: &mut [Histogram],
    ) -> Result<(), Stopped> {
        let Queries { lattice, depth, .. } = join.lists[0];
        let tail_rows = Queries::all_tail_rows(join.lists);
        self.levels.resize_with(self.levels.len().max(depth + 1), Survivors::default);
        let (lanes, window) = (join.index.ranks.len(), join.kernel.window());
        let mut walk =
            Walk { isa, join, lattice, tail_rows, first_lane: 0, joiner: self, histograms };
        for first_lane in (0..lanes).step_by(window) {
            walk.first_lane = first_lane;
            walk.joiner.levels[0].reset(join.index, first_lane..lanes.min(first_lane + window));
            walk.descend(Placement::default())?;
            walk.histograms.iter_mut().for_each(Histogram::settle);
        }
        Ok(())
    }
}

/// The walk over the prefixes, for one window.
struct Walk<'a, I> {
    isa: I,
    join: &'a Join<'a>,
    lattice: &'a Lattice,
    /// The board rows in which any list has a queen after the prefix.
    tail_rows: u32,
    first_lane: usize,
    joiner: &'a mut Joiner,
    histograms: &'a mut [Histogram],
}

impl<I: ByteOps> Walk<'_, I> {
    fn descend(&mut self, prefix: Placement) -> Result<(), Stopped> {
        self.join.handle.check()?;
        if self.joiner.levels[prefix.queens].live().is_empty() {
            return Ok(());
        }
        if prefix.queens == self.join.lists[0].depth {
            self.join_leaf(&prefix);
            return Ok(());
        }
        for child in self.lattice.children(prefix) {
            let Joiner { levels, marks, .. } = &mut *self.joiner;
            let [parent, survivors, ..] = &mut levels[prefix.queens..] else { unreachable!() };
            match self.join.kernel {
                Kernel::Dense => {
                    survivors.sieve::<I, true>(self.isa, parent, child.diagonals, marks)
                }
                Kernel::Sparse => {
                    survivors.sieve::<I, false>(self.isa, parent, child.diagonals, marks)
                }
            }
            self.descend(child)?;
        }
        Ok(())
    }

    fn join_leaf(&mut self, prefix: &Placement) {
        let Joiner { tables, levels, .. } = &mut *self.joiner;
        let leaf = Leaf {
            n: self.lattice.n,
            number: Queries::leaf(self.lattice, prefix),
            first_lane: self.first_lane,
            survivors: &levels[prefix.queens],
            lists: self.join.lists,
        };
        tables.open.reset(self.lattice, prefix, self.tail_rows);
        match self.join.kernel {
            Kernel::Dense => dense::join_leaf(self.isa, &leaf, tables, self.histograms),
            Kernel::Sparse => sparse::join_leaf(self.isa, &leaf, tables, self.histograms),
        }
    }
}
