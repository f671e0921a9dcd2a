//! Where a table keeps each count.

use std::ops::Range;

use super::cover::Core;
use crate::board::bits;
use crate::colour::math::class::Set;

/// A join's counts lie core by core, then by target, and then by tail. The tails of a core so write
/// to neighbouring lines.
pub struct Layout {
    pub cores: Vec<CoreLayout>,
    row_sets: Vec<(usize, usize)>,
    pub lines: usize,
}

impl Layout {
    pub fn new(cores: &[Core], targets: usize) -> Self {
        let row_sets = vec![(0, 0); cores.iter().map(|core| core.tails.len()).sum()];
        let mut layout = Layout { cores: Vec::new(), row_sets, lines: 0 };
        for core in cores {
            layout.cores.push(CoreLayout::new(core, layout.lines));
            for (line, tail) in (layout.lines..).zip(&core.tails) {
                layout.row_sets[tail.row_set] = (line, core.tails.len());
            }
            layout.lines += core.tails.len() * targets;
        }
        layout
    }

    /// The line of its first target, and the step to the next.
    #[inline(always)]
    pub fn row_set(&self, row_set: usize) -> (usize, usize) {
        self.row_sets[row_set]
    }

    #[inline(always)]
    pub fn line(&self, row_set: usize, target: u16) -> usize {
        let (first, step) = self.row_sets[row_set];
        first + step * usize::from(target)
    }
}

/// Where the tails of one core find their rows, and keep their counts.
pub struct CoreLayout {
    /// The core's own rows, in the order of the search.
    pub rows: Vec<u32>,
    /// The rows that any tail has, in ascending order.
    pub tail_rows: Vec<u32>,
    /// The rows of each tail, in the order of a target's lines.
    pub tails: Vec<Set>,
    first_line: usize,
}

impl CoreLayout {
    fn new(core: &Core, first_line: usize) -> Self {
        let tails = Vec::from_iter(core.tails.iter().map(|tail| tail.rows));
        let tail_rows = bits(tails.iter().fold(0, |any, rows| any | rows)).collect();
        CoreLayout { rows: core.rows.clone(), tail_rows, tails, first_line }
    }

    /// A row's index in `tail_rows`.
    pub fn index_of(&self, row: u32) -> usize {
        self.tail_rows.partition_point(|&other| other < row)
    }

    /// The lines that hold a target's counts, one for each tail.
    #[inline(always)]
    pub fn lines(&self, target: u16) -> Range<usize> {
        let first = self.first_line + usize::from(target) * self.tails.len();
        first..first + self.tails.len()
    }
}
