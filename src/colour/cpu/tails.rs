//! Counts the ways to finish states with the two rows of each tail, without making a state.
//!
//! ```text
//! for each square of a tail row in a free column:
//!     open[square] = the states that take neither of its diagonals, a bit for each
//! for each two free columns x and y, and each tail (a, b) whose queens would not attack there:
//!     count += ones(open[a, x] & open[b, y]) + ones(open[a, y] & open[b, x])
//! ```

use super::lanes::{Lanes, WORD};
use super::slice::slice;
use super::table::Table;
use crate::board::bits;
use crate::colour::math::class::Set;
use crate::colour::plan::{CoreLayout, Join, NO_TARGET, TailLayout};
use crate::simd::{LaneOps, Vector, prefetch};

/// The most words in a pass. A state adds at most 2 to a count, and 2 × 8 × 8 fits a byte.
const MAX_WORDS: usize = 8;

/// The most rows that a lattice has, and the most columns.
const MAX_LINES: usize = 16;

/// Some states of a column set, bit-sliced.
#[repr(C, align(64))]
pub struct Slices {
    /// For each diagonal, the states of one word that take it.
    taken: [Vector; 64],
    /// By free column, then by tail row, and then by word, the states that leave that square open.
    open: [Vector; MAX_LINES * MAX_LINES * MAX_WORDS],
}

impl Slices {
    pub const EMPTY: Self = Slices { taken: [Vector([0; _]); _], open: [Vector([0; _]); _] };
}

/// The tails of one core, after the core's queens have taken the columns `set`.
pub struct Tails<'a> {
    pub join: &'a Join,
    pub core: &'a CoreLayout,
    pub set: Set,
}

impl Tails<'_> {
    /// Adds to the table the ways to finish the states in `lanes`.
    pub fn count<I: LaneOps>(&self, isa: I, lanes: &Lanes, slices: &mut Slices, table: &mut Table) {
        let (all, mut first) = (lanes.longest().div_ceil(WORD), 0);
        for passes_left in (1..=all.div_ceil(MAX_WORDS)).rev() {
            let words = (all - first).div_ceil(passes_left);
            isa.enable(
                #[inline(always)]
                || self.find_open(isa, lanes, first, words, slices),
            );
            // With the words as a constant, the loop over them is unrolled.
            macro_rules! count_pairs {
                ($($words:literal)*) => {
                    match words {
                        $($words => isa.enable(#[inline(always)] || self.count_pairs::<I, $words>(isa, slices, table)),)*
                        _ => unreachable!("a pass has 1 to {MAX_WORDS} words"),
                    }
                };
            }
            if count_pairs!(1 2 3 4 5 6 7 8) >= table.carry_from {
                self.carry(table);
            }
            first += words;
        }
    }

    #[inline(always)]
    fn free_columns(&self) -> impl Iterator<Item = u32> + use<> {
        bits(self.join.of_q.all_columns() ^ self.set)
    }

    /// Finds the open squares of so many words, from the `first` on.
    #[inline(always)]
    fn find_open<I: LaneOps>(
        &self,
        isa: I,
        lanes: &Lanes,
        first: usize,
        words: usize,
        slices: &mut Slices,
    ) {
        let (lattice, rows) = (&self.join.of_q, &self.core.rows);
        for word in 0..words {
            slice(isa, lanes, first + word, 2 * lattice.n as usize, &mut slices.taken);
            let filled = isa.load(&lanes.filled(first + word));
            for (place, &row) in rows.iter().enumerate() {
                let (rising, falling) = lattice.first_diagonals(row);
                let (allowed, mut at) = (lattice.allowed_columns(row), place * words + word);
                for column in self.free_columns() {
                    let on = |first: u32| isa.load(&slices.taken[(first + column) as usize % 64]);
                    let open = isa.without(filled, isa.or(on(rising), on(falling)));
                    let open = if allowed >> column & 1 == 1 { open } else { isa.splat(0) };
                    slices.open[at % slices.open.len()] = isa.vector(open);
                    at += rows.len() * words;
                }
            }
        }
    }

    /// Returns the OR of the counts that it changed.
    #[inline(always)]
    fn count_pairs<I: LaneOps, const WORDS: usize>(
        &self,
        isa: I,
        slices: &Slices,
        table: &mut Table,
    ) -> u16 {
        let (&Tails { join, core, set }, open) = (self, slices.open.as_chunks::<WORDS>().0);
        let rows_of = |place: usize| &open[place * core.rows.len()..].as_chunks::<MAX_LINES>().0[0];
        let mut seen = isa.splat(0);
        for (second, y) in self.free_columns().enumerate() {
            for (first, x) in (0..second).zip(self.free_columns()) {
                let target = join.target_of[(set | 1 << x | 1 << y) as usize];
                if target == NO_TARGET {
                    continue;
                }
                let (of_x, of_y, lines) =
                    (rows_of(first), rows_of(second), &mut table.lines[core.lines(target)]);
                lines.iter().for_each(|line| prefetch(line));
                for &TailLayout { rows, line } in &core.safe_at[(y - x) as usize % MAX_LINES] {
                    let [a, b] = rows.map(|row| usize::from(row) % MAX_LINES);
                    let one_way = add_shared(isa, isa.splat(0), &of_x[a], &of_y[b]);
                    let both_ways = add_shared(isa, one_way, &of_y[a], &of_x[b]);
                    seen = isa.tally(&mut lines[usize::from(line)].0, both_ways, seen);
                }
            }
        }
        isa.vector(seen)
            .0
            .as_chunks()
            .0
            .iter()
            .fold(0, |all, &count| all | u16::from_le_bytes(count))
    }

    #[cold]
    fn carry(&self, table: &mut Table) {
        for y in self.free_columns() {
            for x in self.free_columns().take_while(|&x| x < y) {
                match self.join.target_of[(self.set | 1 << x | 1 << y) as usize] {
                    NO_TARGET => {}
                    target => table.carry(self.core.lines(target)),
                }
            }
        }
    }
}

/// Adds to `sum`, lane by lane, the number of states that leave both squares open.
#[inline(always)]
fn add_shared<I: LaneOps, const WORDS: usize>(
    isa: I,
    mut sum: I::Bytes,
    a: &[Vector; WORDS],
    b: &[Vector; WORDS],
) -> I::Bytes {
    for word in 0..WORDS {
        sum = isa.add(sum, isa.count_ones(isa.and(isa.load(&a[word]), isa.load(&b[word]))));
    }
    sum
}
