//! Tails of two rows. A slice is a vector, with eight states of each lane.
//!
//! ```text
//! for each square of a tail row in a free column:
//!     open[square] = the states that take neither of its diagonals, a bit for each
//! for each two free columns x and y, and each tail (a, b) whose queens would not attack there:
//!     count += ones(open[a, x] & open[b, y]) + ones(open[a, y] & open[b, x])
//! ```

use super::completions::{Completion, Completions};
use super::pass::{Pass, any_count};
use crate::board::bits;
use crate::colour::cpu::lanes::{CAPACITY, WORD, filled};
use crate::colour::cpu::table::Table;
use crate::colour::plan::{HeadLayout, MAX_TRACKS};
use crate::simd::{LaneOps, Vector, prefetch, slice_vectors};

/// The most words that are sliced at once. A state adds at most 2 to a count, and 2 × 8 × 8 fits a byte.
const MAX_WORDS: usize = 8;

/// Some states of a column set, bit-sliced.
#[repr(C, align(64))]
pub struct Slices {
    /// For each diagonal, the states of one word that take it.
    taken: [Vector; 64],
    /// By column, then by tail row, and then by word, the states that leave that square open.
    open: [Vector; 512 * MAX_WORDS],
    completions: Completions,
}

impl Slices {
    pub const EMPTY: Self = Slices {
        taken: [Vector([0; _]); _],
        open: [Vector([0; _]); _],
        completions: Completions::EMPTY,
    };
}

#[derive(Clone, Copy)]
struct Pair {
    /// The indexes of its rows in [`HeadLayout::tail_rows`].
    rows: [u8; 2],
    /// Its index among a target's tallies.
    tally: u8,
}

/// For each distance between two columns, a head's tails whose rows are not as far apart. The queens
/// of the others would attack each other.
pub struct Pairs(Box<[Vec<Pair>; MAX_TRACKS]>);

impl Pairs {
    pub fn new(head: &HeadLayout) -> Self {
        Pairs(Box::new(std::array::from_fn(|distance| {
            let tails = head.tails.iter().map(|tail| [tail.trailing_zeros(), tail.ilog2()]);
            let safe = (0..).zip(tails).filter(|(_, [a, b])| b - a != distance as u32);
            safe.map(|(tally, rows)| Pair { rows: rows.map(|row| head.index_of(row) as u8), tally })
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
    isa.enable(
        #[inline(always)]
        || slices.completions.of_two(pass),
    );
    // The rounds are of about one size.
    let all = pass.lanes.longest().div_ceil(WORD);
    let rounds = all.div_ceil(MAX_WORDS);
    for round in 0..rounds {
        let first = round * all / rounds;
        let words = (round + 1) * all / rounds - first;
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
    }
}

/// Finds the open squares of so many words, from the `first` on.
#[inline(always)]
fn find_open<I: LaneOps>(isa: I, pass: Pass, first: usize, words: usize, slices: &mut Slices) {
    let (lattice, rows, lanes) = (&pass.join.of_q, &pass.head.tail_rows, pass.lanes);
    let lens = lanes.lens.map(|len| len as u16);
    for word in 0..words {
        let at = (first + word) % (CAPACITY / WORD);
        slice_vectors(
            isa,
            |lane| &lanes.states[lane].as_chunks().0[at],
            lattice.diagonals,
            &mut slices.taken,
        );
        let filled = isa.load(&Vector(filled(&lens, first + word)));
        for (index, &row) in rows.iter().enumerate() {
            let (rising, falling) = lattice.first_diagonals(row);
            let allowed = lattice.allowed_columns(row);
            for column in bits(pass.free_columns()) {
                let on = |first: u32| isa.load(&slices.taken[(first + column) as usize % 64]);
                let open = isa.without(filled, isa.or(on(rising), on(falling)));
                let open = if allowed >> column & 1 == 1 { open } else { isa.splat(0) };
                let at = (column as usize * rows.len() + index) * words + word;
                slices.open[at % slices.open.len()] = isa.store(open);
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
    let (Pass { head, .. }, open) = (pass, slices.open.as_chunks::<WORDS>().0);
    let rows_of = |x: u8| &open[usize::from(x) * head.tail_rows.len()..].as_chunks::<32>().0[0];
    let mut seen = isa.splat(0);
    for (Completion { columns: [x, y, _], target }, later) in slices.completions.with_later() {
        let ahead = table.tallies.as_ptr().wrapping_add(head.tallies(later).start);
        let (of_x, of_y, tallies) =
            (rows_of(x), rows_of(y), &mut table.tallies[head.tallies(target)]);
        for &Pair { rows, tally } in &safe_at[usize::from(y - x)] {
            let ([a, b], tally) = (rows.map(|row| usize::from(row) % 32), usize::from(tally));
            prefetch(ahead.wrapping_add(tally));
            let one_way = add_shared(isa, isa.splat(0), &of_x[a], &of_y[b]);
            let both_ways = add_shared(isa, one_way, &of_y[a], &of_x[b]);
            seen = isa.tally(&mut tallies[tally].0, both_ways, seen);
        }
    }
    any_count(&isa.store(seen).0)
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
