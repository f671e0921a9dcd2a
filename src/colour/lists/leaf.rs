//! What the join hands to its kernels.

use super::block::{BLOCK, Block, MAX_STACK, OpenSquares, SLOTS, Slicer};
use super::queries::{Queries, Query};
use super::sieve::Survivors;
use crate::simd::{LINE, prefetch};

/// A whole prefix, with what it leaves of a window of the index.
pub struct Leaf<'a> {
    pub n: u32,
    /// See [`Queries::leaf`].
    pub number: usize,
    pub first_lane: usize,
    pub survivors: &'a Survivors,
    pub lists: &'a [&'a Queries],
}

impl Leaf<'_> {
    /// The rows of a unit's pairs, unless they are those of the unit before it.
    #[inline(always)]
    pub fn new_pair_rows(&self, unit: usize) -> Option<[u32; 2]> {
        let rows = self.lists[unit].pair_rows();
        (unit == 0 || rows != self.lists[unit - 1].pair_rows()).then_some(rows)
    }

    /// One unit's queries with this prefix. Each unit's are a short stretch of another list, which
    /// the processor cannot foresee, so those of the next unit are fetched meanwhile.
    #[inline(always)]
    pub fn queries(&self, unit: usize) -> &[Query] {
        if let Some(next) = self.lists.get(unit + 1) {
            let first = next.of_leaf(self.number).as_ptr();
            (0..8).for_each(|line| prefetch(first.wrapping_byte_add(line * LINE)));
        }
        self.lists[unit].of_leaf(self.number)
    }
}

/// What a kernel works in.
pub struct Tables {
    pub open: OpenSquares,
    pub slicer: Slicer,
    pub stack: [Block; MAX_STACK],
    pub notes: Notes,
}

/// The queries in one round of the two passes. Their notes stay in the first-level cache.
pub const ROUND: usize = 128;

/// A query, and the bytes of a block in which it has survivors.
#[derive(Clone, Copy)]
pub struct Hit {
    pub query: Query,
    pub bytes: u64,
}

/// The sparse kernel's notes on a stack of blocks.
pub struct Notes {
    /// For each bit of a block, the counter of its placement's lane in the histogram's first row.
    pub counters: [[u32; BLOCK]; MAX_STACK],
    /// For each block, the hits of a round.
    pub hits: [[Hit; ROUND]; MAX_STACK],
    /// The counters of the survivors in one byte of each hit.
    pub additions: [u32; SLOTS * ROUND],
}

impl Notes {
    pub const EMPTY: Notes = Notes {
        counters: [[0; BLOCK]; MAX_STACK],
        hits: [[Hit { query: Query::NONE, bytes: 0 }; ROUND]; MAX_STACK],
        additions: [0; SLOTS * ROUND],
    };
}
