//! Where a table keeps each count.

use std::ops::Range;

use super::cover::Core;
use super::join::Join;
use crate::board::bits;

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

#[derive(Clone, Copy)]
pub struct TailLayout {
    /// The places of its rows in [`CoreLayout::rows`].
    pub rows: [u8; 2],
    /// Its place among a target's lines.
    pub line: u8,
}

/// Where the tails of one core find their rows, and keep their counts.
pub struct CoreLayout {
    /// The board rows that any tail has.
    pub rows: Vec<u32>,
    /// For each distance between two columns, the tails whose rows are not as far apart. The
    /// queens of the others would attack each other.
    pub safe_at: [Vec<TailLayout>; 16],
    first_line: usize,
    tails: usize,
}

impl CoreLayout {
    fn new(core: &Core, first_line: usize) -> Self {
        let any_tail =
            core.tails.iter().flat_map(|tail| tail.rows).fold(0u32, |rows, row| rows | 1 << row);
        let place = |row: u32| (any_tail & ((1 << row) - 1)).count_ones() as u8;
        let safe_at = std::array::from_fn(|distance| {
            let tails = (0..).zip(core.tails.iter().map(|tail| tail.rows));
            let safe = tails.filter(|(_, [a, b])| a.abs_diff(*b) != 2 * distance as u32);
            safe.map(|(line, rows)| TailLayout { rows: rows.map(place), line }).collect()
        });
        CoreLayout { rows: bits(any_tail).collect(), safe_at, first_line, tails: core.tails.len() }
    }

    /// The lines that hold a target's counts, one for each tail.
    #[inline(always)]
    pub fn lines(&self, target: u16) -> Range<usize> {
        let first = self.first_line + usize::from(target) * self.tails;
        first..first + self.tails
    }
}
