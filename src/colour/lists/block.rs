//! Blocks: 512 placements of the index, bit-sliced, so that one AND tests a queen against them all.

use super::queries::{Query, square};
use super::sieve::{DEAD, Survivors};
use crate::board::bits;
use crate::colour::math::lattice::{Lattice, Placement};
use crate::simd::{ByteOps, LINE, Line, line_of_bit, slice_words};

/// The placements in a byte of a block.
pub const SLOTS: usize = 8;

/// The placements in a block.
pub const BLOCK: usize = LINE * SLOTS;

/// The most blocks that one pass over the queries serves. More share the cost of reading a query
/// and of adding to the histogram, but their tables crowd the first-level cache.
pub const MAX_STACK: usize = 4;

/// The placements of a block that the queens of a query leave alone.
pub struct Block {
    /// For a queen on each square.
    squares: [Line; 256],
    /// For each pair of queens on the two rows in hand. The spare lines keep the blocks of a stack
    /// from competing for the same cache sets.
    pairs: [Line; 256 + 5],
}

impl Block {
    pub const EMPTY: Block = Block { squares: [Line::ZERO; _], pairs: [Line::ZERO; _] };

    /// The placements that go with all queens of a query.
    #[inline(always)]
    pub fn survivors<I: ByteOps, const LOOKUPS: usize>(&self, isa: I, query: &Query) -> I::Bytes {
        let mut alive = isa.load(&self.pairs[query.entry(0)]);
        for lookup in 1..LOOKUPS {
            alive = isa.and(alive, isa.load(&self.squares[query.entry(lookup)]));
        }
        alive
    }

    /// One byte of [`Block::survivors`].
    #[inline(always)]
    pub fn survivors_in_byte<const LOOKUPS: usize>(&self, query: &Query, byte: usize) -> u8 {
        let pair = self.pairs[query.entry(0)].0[byte];
        (1..LOOKUPS).fold(pair, |alive, lookup| alive & self.squares[query.entry(lookup)].0[byte])
    }
}

/// The squares on which the queries of a leaf can have a queen.
#[derive(Default)]
pub struct OpenSquares {
    n: u32,
    width: u32,
    /// For each row of the lattice's parity, its open columns.
    columns: [u32; 16],
    /// Each square's number, and where [`Slicer`] keeps its two diagonals.
    squares: Vec<[u8; 3]>,
}

impl OpenSquares {
    /// `rows` is a set of board rows.
    pub fn reset(&mut self, lattice: &Lattice, prefix: &Placement, rows: u32) {
        let slice = |diagonal: u32| line_of_bit(diagonal) as u8;
        (self.n, self.width) = (lattice.n, lattice.width);
        self.squares.clear();
        for row in bits(rows) {
            let (rising, falling) = lattice.first_diagonals(row);
            self.columns[row as usize / 2] =
                lattice.open_columns(prefix.diagonals, row) & !prefix.columns;
            for column in bits(self.columns[row as usize / 2]) {
                let square = square(lattice, row, column) as u8;
                self.squares.push([square, slice(rising + column), slice(falling + column)]);
            }
        }
    }

    /// Fills the blocks' pairs for two rows. The scan is bound by its loads, and a pair saves one.
    /// Neighbouring units mostly have their pairs on the same rows, so they share this work.
    #[inline(always)]
    pub fn pair_up<I: ByteOps>(&self, isa: I, stack: &mut [Block], rows: [u32; 2]) {
        let [first, second] = rows.map(|row| row / 2);
        let square = |row: u32, column: u32| (row * self.width + column) as usize % 256;
        for a in bits(self.columns[first as usize]) {
            for b in bits(self.columns[second as usize]) {
                for block in &mut *stack {
                    let (x, y) =
                        (&block.squares[square(first, a)], &block.squares[square(second, b)]);
                    block.pairs[(a << 4 | b) as usize % 256] =
                        isa.line(isa.and(isa.load(x), isa.load(y)));
                }
            }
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
        slice_words(isa, &self.words, 2 * open.n as usize, &mut self.slices);
        for &[square, rising, falling] in &open.squares {
            let rising = isa.load(&self.slices[usize::from(rising) % LINE]);
            let falling = isa.load(&self.slices[usize::from(falling) % LINE]);
            block.squares[usize::from(square)] =
                isa.line(isa.xor(isa.or(rising, falling), isa.splat(u8::MAX)));
        }
    }
}

/// Calls a function that is generic over the lookups of a query and the blocks in a stack.
macro_rules! with_lookups_and_blocks {
    ($function:ident, $lookups:expr, $blocks:expr, $arguments:tt) => {
        match $lookups {
            1 => with_lookups_and_blocks!(@blocks $function, 1, $blocks, $arguments),
            2 => with_lookups_and_blocks!(@blocks $function, 2, $blocks, $arguments),
            3 => with_lookups_and_blocks!(@blocks $function, 3, $blocks, $arguments),
            4 => with_lookups_and_blocks!(@blocks $function, 4, $blocks, $arguments),
            5 => with_lookups_and_blocks!(@blocks $function, 5, $blocks, $arguments),
            lookups => unreachable!("a query has {lookups} entries"),
        }
    };
    (@blocks $function:ident, $lookups:literal, $blocks:expr, ($($argument:expr),*)) => {
        match $blocks {
            1 => $function::<_, $lookups, 1>($($argument),*),
            2 => $function::<_, $lookups, 2>($($argument),*),
            3 => $function::<_, $lookups, 3>($($argument),*),
            4 => $function::<_, $lookups, 4>($($argument),*),
            blocks => unreachable!("a stack has {blocks} blocks"),
        }
    };
}
pub(super) use with_lookups_and_blocks;
