//! Tails of three rows. A slice is a cache line, with 16 states of each lane.
//!
//! ```text
//! for each square of a tail row in a free column:
//!     open[square] = the states that take neither of its diagonals, a bit for each
//! for each three free columns, each tail (a, b, c), and each order (x, y, z) of the columns:
//!     count += ones(open[a, x] & open[b, y] & open[c, z])
//! ```

use super::crossings::{COLUMN, Crossing, Crossings, slice_at};
use super::pass::{MAX_LINES, Pass};
use crate::board::bits;
use crate::colour::cpu::lanes::CAPACITY;
use crate::colour::cpu::table::{self, Table};
use crate::colour::plan::NO_TARGET;
use crate::simd::{
    BLOCK, CountKernel, CountOps, LANES, LINE, Line, line_of_bit, prefetch, slice_words,
};

/// The states of a lane in one slice.
const WORD: usize = 2 * BLOCK;

/// The most words that are sliced at once.
const MAX_WORDS: usize = 8;

/// The bytes of one word's slices. The spare lines keep a square's words in different cache sets.
const LAYER: usize = MAX_LINES * COLUMN + 5 * LINE;

/// The slices from one column on. Every offset of 16 bits lies within, so none needs a check.
type Window = [u8; (1 << 16) + MAX_WORDS * LAYER];

#[repr(C, align(64))]
pub struct Slices {
    /// The blocks of one word, lane by lane.
    blocks: [Line; LINE],
    /// For each diagonal, the states of that word that take it.
    taken: [Line; LINE],
    /// By word, column and tail row, the states that leave that square open.
    open: [u8; size_of::<Window>() + LAYER],
}

impl Slices {
    pub const EMPTY: Self =
        Slices { blocks: [Line::ZERO; _], taken: [Line::ZERO; _], open: [0; _] };
}

pub struct Kernel<'a> {
    pub pass: Pass<'a>,
    pub crossings: &'a Crossings,
    pub slices: &'a mut Slices,
    pub table: &'a mut Table,
}

impl CountKernel for Kernel<'_> {
    type Output = ();

    fn run<I: CountOps>(mut self, isa: I) {
        let (all, mut first) = (self.pass.lanes.longest().div_ceil(WORD), 0);
        for rounds_left in (1..=all.div_ceil(MAX_WORDS)).rev() {
            let words = (all - first).div_ceil(rounds_left);
            isa.enable(
                #[inline(always)]
                || {
                    for layer in 0..words {
                        self.find_open(isa, first + layer, layer);
                    }
                },
            );
            // With the words as a constant, the loop over them is unrolled.
            macro_rules! count_crossings {
                ($($words:literal)*) => {
                    match words {
                        $($words => isa.enable(#[inline(always)] || self.count_crossings::<I, $words>(isa)),)*
                        _ => unreachable!("a round has 1 to {MAX_WORDS} words"),
                    }
                };
            }
            if count_crossings!(1 2 3 4 5 6 7 8) >= self.table.carry_from {
                self.pass.carry(self.table);
            }
            first += words;
        }
    }
}

impl Kernel<'_> {
    /// Finds the open squares of a word, and keeps them in a layer.
    #[inline(always)]
    fn find_open<I: CountOps>(&mut self, isa: I, word: usize, layer: usize) {
        let (Pass { join, core, lanes, .. }, Slices { blocks, taken, open }) =
            (self.pass, &mut *self.slices);
        let (lattice, word, mut filled) = (&join.of_q, word % (CAPACITY / WORD), [0; LANES]);
        for (lane, two) in blocks.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            for (half, block) in two.iter_mut().enumerate() {
                *block =
                    isa.line(isa.load_words(&lanes.states[lane].as_chunks().0[2 * word + half]));
            }
        }
        for (bits, len) in filled.iter_mut().zip(lanes.lens) {
            *bits = !(u32::MAX << len.saturating_sub((word * WORD) as u32).min(WORD as u32)) as u16;
        }
        slice_words(isa, blocks, 2 * lattice.n as usize, taken);

        let (filled, free) = (isa.load_counts(&filled), self.pass.free_columns());
        let open = &mut open[layer % MAX_WORDS * LAYER..][..LAYER];
        for (place, &row) in core.rows.iter().enumerate() {
            let (rising, falling) = lattice.first_diagonals(row);
            let mut keep = |column: u32, states: Line| {
                let at = slice_at(column as usize % MAX_LINES, place % MAX_LINES);
                open[at..][..LINE].copy_from_slice(&states.0);
            };
            for column in bits(free & lattice.allowed_columns(row)) {
                let on = |first: u32| isa.load(&taken[line_of_bit(first + column)]);
                let attacked = isa.or(on(rising), on(falling));
                keep(column, isa.line(isa.and(filled, isa.xor(attacked, filled))));
            }
            for column in bits(free & !lattice.allowed_columns(row)) {
                keep(column, Line::ZERO);
            }
        }
    }

    /// Returns the OR of the counts that it changed.
    #[inline(always)]
    fn count_crossings<I: CountOps, const WORDS: usize>(&mut self, isa: I) -> u16 {
        let (Pass { join, core, set, .. }, free) = (self.pass, self.pass.free_columns());
        let mut seen = isa.splat(0);
        for z in bits(free) {
            for y in bits(free & ((1 << z) - 1)) {
                for x in bits(free & ((1 << y) - 1)) {
                    let target = join.target_of[(set | 1 << x | 1 << y | 1 << z) as usize];
                    if target == NO_TARGET {
                        continue;
                    }
                    let lines = &mut self.table.lines[core.lines(target)];
                    lines.iter().for_each(|line| prefetch(line));
                    let open = self.slices.open[x as usize * COLUMN..].first_chunk();
                    let open = open.expect("there is a window for each column");
                    let [whole, with_dead] = self.crossings.of(x, y, z);
                    for crossing in whole {
                        seen = isa.or(seen, add_ways::<I, WORDS, true>(isa, open, crossing, lines));
                    }
                    for crossing in with_dead {
                        seen =
                            isa.or(seen, add_ways::<I, WORDS, false>(isa, open, crossing, lines));
                    }
                }
            }
        }
        isa.counts(seen).into_iter().fold(0, |all, count| all | count)
    }
}

/// Adds a crossing's ways to its line, and returns the new counts. Unless it is `WHOLE`, the two
/// orders that use its first square are left out.
#[inline(always)]
fn add_ways<I: CountOps, const WORDS: usize, const WHOLE: bool>(
    isa: I,
    open: &Window,
    Crossing { squares: [a, b, c], line }: &Crossing,
    lines: &mut [table::Line],
) -> I::Bytes {
    let line = &mut lines[usize::from(*line)].0;
    let mut counts = isa.load_counts(line);
    for word in 0..WORDS {
        macro_rules! slice {
            ($square:expr) => {
                isa.load_bytes(&open[word * LAYER + usize::from($square)..].as_chunks().0[0])
            };
        }
        macro_rules! orders {
            ($($x:literal $y:literal $z:literal),*) => {$(
                let all_open = isa.and(isa.and(slice!(a[$x]), slice!(b[$y])), slice!(c[$z]));
                counts = isa.add_ones(counts, all_open);
            )*};
        }
        orders!(1 0 2, 1 2 0, 2 0 1, 2 1 0);
        if WHOLE {
            orders!(0 1 2, 0 2 1);
        }
    }
    *line = isa.counts(counts);
    counts
}
