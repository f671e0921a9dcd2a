//! The queries: the list of a join that belongs to q.

use crate::colour::math::class::Colour;
use crate::colour::math::lattice::{Lattice, Placement};
use crate::colour::math::limits::{Limits, UNRANKED};

/// The most queens that a query can have after its prefix.
pub const MAX_TAIL: usize = 6;

/// A placement without its prefix. Read as one little-endian word, it has its rank on top.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(8))]
pub struct Query {
    /// First the columns of the tail's first two queens, its *pair*, as two hexadecimal digits.
    /// Then the [`square`] of each other queen. A tail of one queen is a pair of that queen twice.
    entries: [u8; MAX_TAIL],
    /// The rank of its column set.
    rank: u16,
}

impl Query {
    pub const NONE: Query = Query { entries: [0; MAX_TAIL], rank: UNRANKED };

    #[inline(always)]
    pub fn entry(&self, lookup: usize) -> usize {
        self.entries[lookup].into()
    }

    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.rank.into()
    }
}

/// The number of a lattice's square, which is under 256.
#[inline(always)]
pub fn square(lattice: &Lattice, row: u32, column: u32) -> usize {
    (row / 2 * lattice.width + column) as usize
}

/// The placements of one lattice, grouped by their *prefix*, the `depth` most central queens.
pub struct Queries {
    pub lattice: Lattice,
    pub depth: usize,
    pub queries: Vec<Query>,
    /// Where the queries of each [`Queries::leaf`] start, and where the last one's end.
    pub starts: Vec<u32>,
}

impl Queries {
    /// At least one queen, and at most [`MAX_TAIL`], must follow the prefix.
    pub fn new(limits: &Limits, colour: Colour, lattice: Lattice, depth: usize) -> Self {
        let ranking = limits.rankings(colour).1;
        let tail = &lattice.rows[depth..];
        assert!((1..=MAX_TAIL).contains(&tail.len()));
        let singles = tail.get(2..).unwrap_or_default();
        let first_squares =
            singles.iter().fold(0, |all, &row| all << 8 | square(&lattice, row, 0) as u64);
        let (single_bits, twice) = (4 * singles.len(), if tail.len() == 1 { 0x11 } else { 1 });

        let mut prefixes = Vec::new();
        lattice.extend(Placement::default(), depth, &mut |prefix| prefixes.push(prefix));
        let (mut queries, mut starts) = (Vec::new(), Vec::new());
        for prefix in prefixes {
            let start = queries.len();
            starts.resize(Self::leaf(&lattice, &prefix) + 1, start as u32);
            let without_path = Placement { path: 0, ..prefix };
            lattice.extend(without_path, lattice.rows.len(), &mut |placement| {
                let rank = ranking.rank(colour, placement.columns);
                if rank != UNRANKED {
                    let squares =
                        first_squares + digits_to_bytes(placement.path % (1 << single_bits));
                    let pair = (placement.path >> single_bits) * twice;
                    let [entries @ .., _, _] = (squares << 8 | pair).to_le_bytes();
                    queries.push(Query { entries, rank });
                }
            });
            queries[start..].sort_unstable_by_key(|query| query.rank);
        }
        starts.resize((lattice.width as usize).pow(depth as u32) + 1, queries.len() as u32);
        queries.shrink_to_fit();
        Queries { lattice, depth, queries, starts }
    }

    /// The number of a prefix: its columns, as the digits of a number.
    pub fn leaf(lattice: &Lattice, prefix: &Placement) -> usize {
        let columns =
            (0..prefix.queens).rev().map(|queen| (prefix.path >> (4 * queen) & 15) as usize);
        columns.fold(0, |leaf, column| leaf * lattice.width as usize + column)
    }

    /// The queries with one prefix, in ascending order of rank.
    #[inline(always)]
    pub fn of_leaf(&self, leaf: usize) -> &[Query] {
        &self.queries[self.starts[leaf] as usize..self.starts[leaf + 1] as usize]
    }

    pub fn prefix_rows(&self) -> &[u32] {
        &self.lattice.rows[..self.depth]
    }

    pub fn tail_rows(&self) -> &[u32] {
        &self.lattice.rows[self.depth..]
    }

    /// The rows of each query's pair.
    pub fn pair_rows(&self) -> [u32; 2] {
        let tail = self.tail_rows();
        [tail[0], tail[1.min(tail.len() - 1)]]
    }

    /// The entries of each query.
    pub fn lookups(&self) -> usize {
        (self.tail_rows().len() - 1).max(1)
    }

    /// The set of board rows on which any of the lists has a queen after its prefix.
    pub fn all_tail_rows(lists: &[&Queries]) -> u32 {
        lists.iter().flat_map(|list| list.tail_rows()).fold(0, |all, row| all | 1 << row)
    }
}

/// Gives each of eight hexadecimal digits a byte.
fn digits_to_bytes(digits: u64) -> u64 {
    let spread = (digits | digits << 16) & 0x0000_ffff_0000_ffff;
    let spread = (spread | spread << 8) & 0x00ff_00ff_00ff_00ff;
    (spread | spread << 4) & 0x0f0f_0f0f_0f0f_0f0f
}
