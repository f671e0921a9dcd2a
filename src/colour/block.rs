//! Blocks: 512 placements of the index, bit-sliced, so that one AND tests a queen against them all.

use super::lattice::{Lattice, Placement};
use super::queries::{Query, square};
use super::sieve::{DEAD, Survivors};
use crate::board::bits;
use crate::simd::{ByteOps, LINE, Line, transpose};

/// The placements in a byte of a block.
pub const SLOTS: usize = 8;

/// The placements in a block.
pub const BLOCK: usize = LINE * SLOTS;

/// The most blocks that one pass over the queries serves. More share the cost of reading a query
/// and of adding to the histogram, but their tables crowd the first-level cache.
pub const MAX_STACK: usize = 4;

/// For each square that a query can use, the placements of a block that a queen there leaves alone.
pub struct Block {
    // One more than there are squares, or the blocks of a stack would compete for cache sets.
    spared_by: [Line; 257],
}

impl Block {
    pub const EMPTY: Block = Block { spared_by: [Line::ZERO; 257] };

    /// The placements that go with all `TAIL` queens of a query.
    #[inline(always)]
    pub fn survivors<I: ByteOps, const TAIL: usize>(&self, isa: I, query: Query) -> I::Bytes {
        let mut alive = isa.load(&self.spared_by[query.square(0)]);
        for queen in 1..TAIL {
            alive = isa.and(alive, isa.load(&self.spared_by[query.square(queen)]));
        }
        alive
    }

    /// One byte of [`Block::survivors`].
    #[inline(always)]
    pub fn survivors_in_byte<const TAIL: usize>(&self, query: Query, byte: usize) -> u8 {
        (0..TAIL).fold(u8::MAX, |alive, queen| alive & self.spared_by[query.square(queen)].0[byte])
    }
}

/// The squares on which the queries of a leaf can have a queen.
#[derive(Default)]
pub struct OpenSquares {
    n: u32,
    /// Each square's number, and where [`Slicer`] keeps its two diagonals.
    squares: Vec<[u8; 3]>,
}

impl OpenSquares {
    /// `rows` is a set of board rows.
    pub fn reset(&mut self, lattice: &Lattice, prefix: &Placement, rows: u32) {
        let slice = |diagonal: u32| (diagonal % 8 * 8 + diagonal / 8) as u8;
        self.n = lattice.n;
        self.squares.clear();
        for row in bits(rows) {
            let (rising, falling) = lattice.first_diagonals(row);
            self.squares.extend(bits(lattice.open_columns(prefix, row)).map(|column| {
                [
                    square(lattice, row, column) as u8,
                    slice(rising + column),
                    slice(falling + column),
                ]
            }));
        }
    }
}

/// Turns words, each the diagonals of a placement, into slices, each the placements on a diagonal.
pub struct Slicer {
    words: [Line; LINE],
    slices: [Line; LINE],
}

impl Slicer {
    pub const EMPTY: Slicer = Slicer { words: [Line::ZERO; LINE], slices: [Line::ZERO; LINE] };

    /// Fills a block. Its byte i holds up to eight survivors, from where `span(i)` starts to where
    /// it ends.
    #[inline(always)]
    pub fn slice<I: ByteOps>(
        &mut self,
        isa: I,
        survivors: &Survivors,
        span: impl Fn(usize) -> (usize, usize),
        open: &OpenSquares,
        block: &mut Block,
    ) {
        const PADDING: [u64; 2 * SLOTS] =
            [0, 0, 0, 0, 0, 0, 0, 0, DEAD, DEAD, DEAD, DEAD, DEAD, DEAD, DEAD, DEAD];
        for (byte, line) in self.words.iter_mut().enumerate() {
            let (start, end) = span(byte);
            let start = start.min(end);
            let padding = &PADDING[SLOTS - (end - start).min(SLOTS)..].as_chunks().0[0];
            *line =
                isa.line(isa.or(isa.load_words(survivors.eight(start)), isa.load_words(padding)));
        }
        // Now line 8j + b holds byte b of every j-th word. Swapping bits between the eight lines of
        // each b leaves the slice of diagonal 8b + j there.
        transpose(isa, &self.words, &mut self.slices);
        for byte in 0..(2 * open.n as usize).div_ceil(8).min(8) {
            let mut lines = [isa.splat(0); SLOTS];
            for (slot, line) in lines.iter_mut().enumerate() {
                *line = isa.load(&self.slices[8 * slot + byte]);
            }
            swap_bits::<I, 4>(isa, &mut lines, 0x0f);
            swap_bits::<I, 2>(isa, &mut lines, 0x33);
            swap_bits::<I, 1>(isa, &mut lines, 0x55);
            for (bit, line) in lines.into_iter().enumerate() {
                self.slices[8 * bit + byte] = isa.line(line);
            }
        }
        for &[square, rising, falling] in &open.squares {
            let rising = isa.load(&self.slices[usize::from(rising) % LINE]);
            let falling = isa.load(&self.slices[usize::from(falling) % LINE]);
            block.spared_by[usize::from(square)] =
                isa.line(isa.xor(isa.or(rising, falling), isa.splat(u8::MAX)));
        }
    }
}

/// One round of the transpose of 8 × 8 bits, for every byte of eight lines.
#[inline(always)]
fn swap_bits<I: ByteOps, const STEP: usize>(isa: I, lines: &mut [I::Bytes; 8], low_bits: u8) {
    for low in 0..8 {
        if low & STEP == 0 {
            let (a, b) = (lines[low], lines[low | STEP]);
            let differences =
                isa.and(isa.xor(isa.shift_right(a, STEP as u32), b), isa.splat(low_bits));
            lines[low] = isa.xor(a, isa.shift_left(differences, STEP as u32));
            lines[low | STEP] = isa.xor(b, differences);
        }
    }
}

/// Calls a function that is generic over the queens in a query's tail and the blocks in a stack.
macro_rules! with_tail_and_stack {
    ($function:ident, $tail:expr, $stack:expr, $arguments:tt) => {
        match $tail {
            1 => with_tail_and_stack!(@stack $function, 1, $stack, $arguments),
            2 => with_tail_and_stack!(@stack $function, 2, $stack, $arguments),
            3 => with_tail_and_stack!(@stack $function, 3, $stack, $arguments),
            4 => with_tail_and_stack!(@stack $function, 4, $stack, $arguments),
            5 => with_tail_and_stack!(@stack $function, 5, $stack, $arguments),
            6 => with_tail_and_stack!(@stack $function, 6, $stack, $arguments),
            tail => unreachable!("a query has a tail of {tail} queens"),
        }
    };
    (@stack $function:ident, $tail:literal, $stack:expr, ($($argument:expr),*)) => {
        match $stack {
            [_] => $function::<_, $tail, 1>($($argument),*),
            [_, _] => $function::<_, $tail, 2>($($argument),*),
            [_, _, _] => $function::<_, $tail, 3>($($argument),*),
            [_, _, _, _] => $function::<_, $tail, 4>($($argument),*),
            stack => unreachable!("a stack has {} blocks", stack.len()),
        }
    };
}
pub(super) use with_tail_and_stack;
