//! The queries: the list of a join that belongs to q.

use super::class::Colour;
use super::lattice::{Lattice, Placement};
use super::limits::{Limits, UNRANKED};
use super::shelf::Weigh;
use crate::run::{Pulse, Stopped};

/// The most queens that a query can have after its prefix.
pub const MAX_TAIL: usize = 6;

/// A placement without its prefix: a byte for each further queen's square, and the rank of its
/// column set on top, so that queries sort by rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Query(pub u64);

impl Query {
    #[inline(always)]
    pub fn square(self, queen: usize) -> usize {
        usize::from((self.0 >> (8 * queen)) as u8)
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        (self.0 >> (8 * MAX_TAIL)) as usize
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
    pub fn new(
        limits: &Limits,
        colour: Colour,
        lattice: Lattice,
        depth: usize,
        pulse: &Pulse,
    ) -> Result<Self, Stopped> {
        let ranking = limits.rankings(colour).1;
        let tail = &lattice.rows[depth..];
        assert!((1..=MAX_TAIL).contains(&tail.len()));
        let first_squares =
            tail.iter().fold(0, |all, &row| all << 8 | square(&lattice, row, 0) as u64);

        let mut prefixes = Vec::new();
        lattice.extend(Placement::default(), depth, pulse, &mut |prefix| prefixes.push(prefix))?;
        let (mut queries, mut starts) = (Vec::new(), Vec::new());
        for prefix in prefixes {
            pulse.check()?;
            let start = queries.len();
            starts.resize(Self::leaf(&lattice, &prefix) + 1, start as u32);
            let without_path = Placement { path: 0, ..prefix };
            lattice.extend(without_path, lattice.rows.len(), pulse, &mut |placement| {
                let rank = ranking.rank(colour, placement.columns);
                if rank != UNRANKED {
                    let squares = first_squares + digits_to_bytes(placement.path);
                    queries.push(Query(u64::from(rank) << (8 * MAX_TAIL) | squares));
                }
            })?;
            queries[start..].sort_unstable();
        }
        starts.resize((lattice.width as usize).pow(depth as u32) + 1, queries.len() as u32);
        queries.shrink_to_fit();
        Ok(Queries { lattice, depth, queries, starts })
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

impl Weigh for Queries {
    fn bytes(&self) -> usize {
        size_of_val(&*self.queries) + size_of_val(&*self.starts)
    }
}
