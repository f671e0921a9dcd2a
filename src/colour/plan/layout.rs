//! Where a table keeps each count.

use std::ops::Range;

use super::cover::Core;
use super::join::Join;
use crate::board::bits;
use crate::colour::math::class::Set;

/// A join's counts lie core by core, then by target, and then by tail. The tails of a core so write
/// to neighbouring lines.
pub struct Layout {
    pub cores: Vec<CoreLayout>,
    /// For each unit, the line of its first target, and the step to the next.
    units: Vec<(usize, usize)>,
    pub lines: usize,
}

impl Layout {
    pub fn new(join: &Join) -> Self {
        let targets = join.targets.len();
        let mut units = Vec::from_iter((0..join.units.len()).map(|unit| (unit * targets, 1)));
        let (mut cores, mut first) = (Vec::new(), 0);
        for core in &join.cores {
            cores.push(CoreLayout::new(core, first));
            for (line, tail) in (first..).zip(&core.tails) {
                units[tail.unit] = (line, core.tails.len());
            }
            first += core.tails.len() * targets;
        }
        Layout { cores, lines: units.len() * targets, units }
    }

    #[inline(always)]
    pub fn line(&self, unit: usize, target: u16) -> usize {
        let (first, step) = self.units[unit];
        first + step * usize::from(target)
    }
}

/// Where the tails of one core find their rows, and keep their counts.
pub struct CoreLayout {
    /// The board rows that any tail has, in ascending order.
    pub rows: Vec<u32>,
    /// The board rows of each tail, in the order of a target's lines.
    pub tails: Vec<Set>,
    first_line: usize,
}

impl CoreLayout {
    fn new(core: &Core, first_line: usize) -> Self {
        let tails = Vec::from_iter(core.tails.iter().map(|tail| tail.rows));
        let any_tail = tails.iter().fold(0, |any, rows| any | rows);
        CoreLayout { rows: bits(any_tail).collect(), tails, first_line }
    }

    /// A row's place in `rows`.
    pub fn place(&self, row: u32) -> usize {
        self.rows.partition_point(|&other| other < row)
    }

    /// The lines that hold a target's counts, one for each tail.
    #[inline(always)]
    pub fn lines(&self, target: u16) -> Range<usize> {
        let first = self.first_line + usize::from(target) * self.tails.len();
        first..first + self.tails.len()
    }
}
