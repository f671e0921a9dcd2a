//! Bit-slices states: from a word for each state to a vector for each diagonal.

use std::array::from_fn;

use crate::colour::cpu::lanes::{CAPACITY, Lanes, WORD};
use crate::simd::{LANES, LaneOps, Vector};

/// Sets bit i of byte l of `taken[d]` to bit d of state i in lane l's `word`-th word, for the first
/// `diagonals` values of d.
#[inline(always)]
pub fn slice<I: LaneOps>(
    isa: I,
    lanes: &Lanes,
    word: usize,
    diagonals: usize,
    taken: &mut [Vector; 64],
) {
    if !I::ZIPS_FAST {
        return slice_by_shifts(lanes, word, taken);
    }
    // Four rounds of zips turn 16 × 16 bytes, in both halves of the vectors. They are written out,
    // since the compiler keeps an array that a loop indexes in memory.
    for pair in 0..WORD / 2 {
        let at = word * WORD / 2 + pair;
        macro_rules! row {
            ($lane:expr) => {
                isa.load_words(
                    &lanes.states[$lane].as_chunks().0[at],
                    &lanes.states[$lane + LANES / 2].as_chunks().0[at],
                )
            };
        }
        macro_rules! two_rounds {
            ($lane:expr) => {
                zip_twice(isa, [row!($lane), row!($lane + 4), row!($lane + 8), row!($lane + 12)])
            };
        }
        let (a, b, c, d) = (two_rounds!(0), two_rounds!(1), two_rounds!(2), two_rounds!(3));
        macro_rules! finish {
            ($($i:expr),*) => {$(
                let [w, x, y, z] = zip_twice(isa, [a[$i], b[$i], c[$i], d[$i]]);
                // These are four bytes of one state. Each goes with the same byte of the others.
                let to = &mut taken[$i % 2 * 32 + 2 * pair + $i / 2..];
                (to[0], to[8], to[16], to[24]) = (isa.vector(w), isa.vector(x), isa.vector(y), isa.vector(z));
            )*};
        }
        finish!(0, 1, 2, 3);
    }
    for eight in taken.as_chunks_mut().0.iter_mut().take(diagonals.div_ceil(8)) {
        transpose_bits(isa, eight);
    }
}

/// Eight lanes have 64 states in a word, so slicing them is turning a square of 64 × 64 bits.
#[inline(always)]
fn slice_by_shifts(lanes: &Lanes, word: usize, taken: &mut [Vector; 64]) {
    type Row = [u64; LANES / 8];
    /// In eight rows that lie `step` apart, swaps the corners of squares of 4, 2 and 1 times that.
    #[inline(always)]
    fn turn(mut rows: [Row; 8], step: u32) -> [Row; 8] {
        for apart in [4, 2, 1] {
            let by = apart as u32 * step;
            let mask = u64::MAX / ((1 << by) + 1);
            for low in (0..8).filter(|low| low & apart == 0) {
                let (a, b) = (rows[low], rows[low + apart]);
                let differing: Row = from_fn(|i| (a[i] >> by ^ b[i]) & mask);
                rows[low] = from_fn(|i| a[i] ^ differing[i] << by);
                rows[low + apart] = from_fn(|i| b[i] ^ differing[i]);
            }
        }
        rows
    }
    let mut bytes = [[Row::default(); 8]; WORD];
    for (state, bytes) in bytes.iter_mut().enumerate() {
        let at = (word * WORD + state) % CAPACITY;
        *bytes = turn(from_fn(|lane| from_fn(|eight| lanes.states[8 * eight + lane][at])), 8);
    }
    for (byte, eight) in taken.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for (vector, row) in eight.iter_mut().zip(turn(from_fn(|state| bytes[state][byte]), 1)) {
            vector.0.copy_from_slice(row.map(u64::to_le_bytes).as_flattened());
        }
    }
}

/// Within each half, interleaves the bytes of four vectors.
#[inline(always)]
fn zip_twice<I: LaneOps>(isa: I, [a, b, c, d]: [I::Bytes; 4]) -> [I::Bytes; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (isa.zip(a, c), isa.zip(b, d));
    let ([w, x], [y, z]) = (isa.zip(ac_low, bd_low), isa.zip(ac_high, bd_high));
    [w, x, y, z]
}

/// In every lane, swaps bit j of vector i with bit i of vector j.
#[inline(always)]
fn transpose_bits<I: LaneOps>(isa: I, eight: &mut [Vector; 8]) {
    let mut v = [isa.splat(0); 8];
    for i in 0..8 {
        v[i] = isa.load(&eight[i]);
    }
    macro_rules! swap {
        ($by:expr, $mask:expr; $($i:expr),*) => {$(
            let (low, high) = (v[$i], v[$i + $by]);
            let differing = isa.and(isa.xor(isa.shift_right(low, $by), high), isa.splat($mask));
            (v[$i], v[$i + $by]) = (isa.xor(low, isa.shift_left(differing, $by)), isa.xor(high, differing));
        )*};
    }
    swap!(1, 0x55; 0, 2, 4, 6);
    swap!(2, 0x33; 0, 1, 4, 5);
    swap!(4, 0x0f; 0, 1, 2, 3);
    for i in 0..8 {
        eight[i] = isa.vector(v[i]);
    }
}
