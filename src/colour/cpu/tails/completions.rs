//! The free columns that a tail can take, to complete a column set to a target.

use super::pass::Pass;
use crate::board::bits;
use crate::colour::math::class::Set;
use crate::colour::plan::{MAX_TRACKS, NO_TARGET};

const MOST: usize = MAX_TRACKS * (MAX_TRACKS - 1) * (MAX_TRACKS - 2) / 6;

/// How many completions ahead a table's tallies are fetched.
const AHEAD: usize = 3;

#[derive(Clone, Copy)]
pub struct Completion {
    /// The columns in ascending order. A short tail has only the first two.
    pub columns: [u8; 3],
    pub target: u16,
}

/// The completions of a pass. They are listed first, so that the table's tallies for later ones can be fetched in time.
pub struct Completions {
    all: [Completion; MOST + AHEAD],
    len: usize,
}

impl Completions {
    pub const EMPTY: Self =
        Completions { all: [Completion { columns: [0; _], target: 0 }; _], len: 0 };

    #[inline(always)]
    pub fn of_two(&mut self, pass: Pass) {
        self.len = 0;
        self.add_pairs(pass, pass.set, pass.free_columns(), 0);
        self.pad();
    }

    #[inline(always)]
    pub fn of_three(&mut self, pass: Pass) {
        self.len = 0;
        for z in bits(pass.free_columns()) {
            self.add_pairs(pass, pass.set | 1 << z, pass.free_columns() & ((1 << z) - 1), z);
        }
        self.pad();
    }

    #[inline(always)]
    fn add_pairs(&mut self, pass: Pass, taken: Set, free: Set, z: u32) {
        let mut len = self.len;
        for y in bits(free) {
            for x in bits(free & ((1 << y) - 1)) {
                let target = pass.join.target_of[(taken | 1 << x | 1 << y) as usize];
                self.all[len] = Completion { columns: [x as u8, y as u8, z as u8], target };
                len += usize::from(target != NO_TARGET);
            }
        }
        self.len = len;
    }

    /// Gives the last few completions a later one whose tallies exist. Fetching an address that is
    /// not mapped does no harm, but it walks the page tables every time.
    #[inline(always)]
    fn pad(&mut self) {
        let last = self.all[self.len.saturating_sub(1)];
        self.all[self.len..][..AHEAD].fill(last);
    }

    /// Each completion, with the target of a later one.
    #[inline(always)]
    pub fn with_later(&self) -> impl Iterator<Item = (Completion, u16)> {
        self.all[..self.len]
            .iter()
            .zip(&self.all[AHEAD..])
            .map(|(completion, later)| (*completion, later.target))
    }
}
