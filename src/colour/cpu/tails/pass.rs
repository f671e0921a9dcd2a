//! What tails of either length are counted on.

use crate::colour::cpu::lanes::Lanes;
use crate::colour::cpu::table::Table;
use crate::colour::math::class::Set;
use crate::colour::plan::{HeadLayout, Join};

/// Some states of one head, whose queens have taken the columns `set`.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub join: &'a Join,
    pub head: &'a HeadLayout,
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
            table.carry(self.head.tallies(target));
        }
    }
}

/// The OR of the counts whose bytes these are.
#[inline(always)]
pub fn any_count(bytes: &[u8]) -> u16 {
    bytes.as_chunks().0.iter().fold(0, |all, &count| all | u16::from_le_bytes(count))
}
