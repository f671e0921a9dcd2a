//! Tails of two rows. A slice is a vector, with eight states of each lane.
//!
//! ```text
//! for each square of a tail row in a free column:
//!     open[square] = the states that take neither of its diagonals, a bit for each
//! for each two free columns x and y, and each tail (a, b) whose queens would not attack there:
//!     count += ones(open[a, x] & open[b, y]) + ones(open[a, y] & open[b, x])
//! ```

use super::pass::{MAX_LINES, Pass};
use super::slice::slice;
use crate::board::bits;
use crate::colour::cpu::lanes::WORD;
use crate::colour::cpu::table::Table;
use crate::colour::plan::{CoreLayout, NO_TARGET};
use crate::simd::{LaneOps, Vector, prefetch};

/// The most words that are sliced at once. A state adds at most 2 to a count, and 2 × 8 × 8 fits a byte.
const MAX_WORDS: usize = 8;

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

#[derive(Clone, Copy)]
struct Pair {
    /// The places of its rows in [`CoreLayout::rows`].
    rows: [u8; 2],
    /// Its place among a target's lines.
    line: u8,
}

/// For each distance between two columns, a core's tails whose rows are not as far apart. The queens
/// of the others would attack each other.
pub struct Pairs(Box<[Vec<Pair>; MAX_LINES]>);

impl Pairs {
    pub fn new(core: &CoreLayout) -> Self {
        Pairs(Box::new(std::array::from_fn(|distance| {
            let tails = core.tails.iter().map(|tail| [tail.trailing_zeros(), tail.ilog2()]);
            let safe = (0..).zip(tails).filter(|(_, [a, b])| b - a != 2 * distance as u32);
            safe.map(|(line, rows)| Pair { rows: rows.map(|row| core.place(row) as u8), line })
                .collect()
        })))
    }
}

pub fn count<I: LaneOps>(
    isa: I,
    pass: Pass,
    pairs: &Pairs,
    slices: &mut Slices,
    table: &mut Table,
) {
    let (all, mut first) = (pass.lanes.longest().div_ceil(WORD), 0);
    for rounds_left in (1..=all.div_ceil(MAX_WORDS)).rev() {
        let words = (all - first).div_ceil(rounds_left);
        isa.enable(
            #[inline(always)]
            || find_open(isa, pass, first, words, slices),
        );
        // With the words as a constant, the loop over them is unrolled.
        macro_rules! count_pairs {
            ($($words:literal)*) => {
                match words {
                    $($words => isa.enable(#[inline(always)] || count_pairs::<I, $words>(isa, pass, pairs, slices, table)),)*
                    _ => unreachable!("a round has 1 to {MAX_WORDS} words"),
                }
            };
        }
        if count_pairs!(1 2 3 4 5 6 7 8) >= table.carry_from {
            pass.carry(table);
        }
        first += words;
    }
}

/// Finds the open squares of so many words, from the `first` on.
#[inline(always)]
fn find_open<I: LaneOps>(isa: I, pass: Pass, first: usize, words: usize, slices: &mut Slices) {
    let (lattice, rows, lanes) = (&pass.join.of_q, &pass.core.rows, pass.lanes);
    for word in 0..words {
        slice(isa, lanes, first + word, 2 * lattice.n as usize, &mut slices.taken);
        let filled = isa.load(&lanes.filled(first + word));
        for (place, &row) in rows.iter().enumerate() {
            let (rising, falling) = lattice.first_diagonals(row);
            let (allowed, mut at) = (lattice.allowed_columns(row), place * words + word);
            for column in bits(pass.free_columns()) {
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
    isa: I,
    pass: Pass,
    Pairs(safe_at): &Pairs,
    slices: &Slices,
    table: &mut Table,
) -> u16 {
    let (Pass { join, core, set, .. }, open) = (pass, slices.open.as_chunks::<WORDS>().0);
    let rows_of = |place: usize| &open[place * core.rows.len()..].as_chunks::<MAX_LINES>().0[0];
    let mut seen = isa.splat(0);
    for (second, y) in bits(pass.free_columns()).enumerate() {
        for (first, x) in (0..second).zip(bits(pass.free_columns())) {
            let target = join.target_of[(set | 1 << x | 1 << y) as usize];
            if target == NO_TARGET {
                continue;
            }
            let (of_x, of_y, lines) =
                (rows_of(first), rows_of(second), &mut table.lines[core.lines(target)]);
            lines.iter().for_each(|line| prefetch(line));
            for &Pair { rows, line } in &safe_at[(y - x) as usize % MAX_LINES] {
                let [a, b] = rows.map(|row| usize::from(row) % MAX_LINES);
                let one_way = add_shared(isa, isa.splat(0), &of_x[a], &of_y[b]);
                let both_ways = add_shared(isa, one_way, &of_y[a], &of_x[b]);
                seen = isa.tally(&mut lines[usize::from(line)].0, both_ways, seen);
            }
        }
    }
    isa.vector(seen).0.as_chunks().0.iter().fold(0, |all, &count| all | u16::from_le_bytes(count))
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
