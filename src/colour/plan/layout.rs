//! Where a table keeps each count.

use std::ops::Range;

use super::cover::Head;
use crate::board::bits;
use crate::colour::math::class::Set;

/// A join's counts lie head by head, then by target, and then by tail. The tails of a head so write
/// to neighbouring tallies.
pub struct Layout {
    pub heads: Vec<HeadLayout>,
    row_sets: Vec<(usize, usize)>,
    pub tallies: usize,
}

impl Layout {
    pub fn new(heads: &[Head], targets: usize) -> Self {
        let row_sets = vec![(0, 0); heads.iter().map(|head| head.tails.len()).sum()];
        let mut layout = Layout { heads: Vec::new(), row_sets, tallies: 0 };
        for head in heads {
            layout.heads.push(HeadLayout::new(head, layout.tallies));
            for (tally, tail) in (layout.tallies..).zip(&head.tails) {
                layout.row_sets[tail.row_set] = (tally, head.tails.len());
            }
            layout.tallies += head.tails.len() * targets;
        }
        layout
    }

    /// The tally of a row set's first target, and the step to the next.
    #[inline(always)]
    pub fn row_set(&self, row_set: usize) -> (usize, usize) {
        self.row_sets[row_set]
    }

    #[inline(always)]
    pub fn tally(&self, row_set: usize, target: u16) -> usize {
        let (first, step) = self.row_sets[row_set];
        first + step * usize::from(target)
    }
}

/// Where the tails of one head find their rows, and keep their counts.
pub struct HeadLayout {
    /// The head's own rows, in the order of the search.
    pub rows: Vec<u32>,
    /// The rows that any tail has, in ascending order.
    pub tail_rows: Vec<u32>,
    /// The rows of each tail, in the order of a target's tallies.
    pub tails: Vec<Set>,
    first_tally: usize,
}

impl HeadLayout {
    fn new(head: &Head, first_tally: usize) -> Self {
        let tails = Vec::from_iter(head.tails.iter().map(|tail| tail.rows));
        let tail_rows = bits(tails.iter().fold(0, |any, rows| any | rows)).collect();
        HeadLayout { rows: head.rows.clone(), tail_rows, tails, first_tally }
    }

    /// A row's index in `tail_rows`.
    pub fn index_of(&self, row: u32) -> usize {
        self.tail_rows.partition_point(|&other| other < row)
    }

    /// The tallies that hold a target's counts, one for each tail.
    #[inline(always)]
    pub fn tallies(&self, target: u16) -> Range<usize> {
        let first = self.first_tally + usize::from(target) * self.tails.len();
        first..first + self.tails.len()
    }
}
