//! What tails of either length are counted on.

use crate::colour::cpu::lanes::Lanes;
use crate::colour::cpu::table::Table;
use crate::colour::math::class::Set;
use crate::colour::plan::{CoreLayout, Join};

/// The most rows that a lattice has, and the most columns.
pub const MAX_LINES: usize = 16;

/// Some states of one core, whose queens have taken the columns `set`.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub join: &'a Join,
    pub core: &'a CoreLayout,
    pub set: Set,
    pub lanes: &'a Lanes,
}

impl Pass<'_> {
    #[inline(always)]
    pub fn free_columns(&self) -> Set {
        self.join.of_q.all_columns() ^ self.set
    }

    /// Carries whatever counts this pass may have made too large.
    #[cold]
    pub fn carry(&self, table: &mut Table) {
        let targets = (0..).zip(&self.join.targets);
        for (target, _) in targets.filter(|&(_, columns)| columns & self.set == self.set) {
            table.carry(self.core.lines(target));
        }
    }
}
