//! The stacks of the vector kernel, with each field of the boards in an array of its own.

use crate::simd::{MAX_WORD_LANES, WordOps};

/// The boards in one step. More make the loop's start and end count for less, and fewer keep the
/// busy rows' stacks in the first-level cache.
pub const CHUNK: usize = 224;

/// A stack gets a chunk only while it holds less than one, and a chunk is rounded up to whole
/// registers. A power of two lets a mask take the place of a bounds check.
const CAPACITY: usize = (2 * CHUNK + 2 * MAX_WORD_LANES).next_power_of_two();

/// The unfinished boards that wait for a queen on one row.
pub struct Stack<const FIELDS: usize> {
    pub fields: [Field; FIELDS],
    pub len: usize,
}

#[repr(align(64))]
pub struct Field(pub [u32; CAPACITY + MAX_WORD_LANES]);

impl Field {
    #[inline(always)]
    pub fn at(&mut self, at: usize) -> &mut [u32; MAX_WORD_LANES] {
        &mut self.0[at % CAPACITY..].as_chunks_mut().0[0]
    }
}

impl<const FIELDS: usize> Stack<FIELDS> {
    pub const EMPTY: Self =
        Stack { fields: [const { Field([0; CAPACITY + MAX_WORD_LANES]) }; FIELDS], len: 0 };

    #[inline(always)]
    pub fn get<I: WordOps>(&mut self, isa: I, at: usize) -> [I::Words; FIELDS] {
        let mut boards = [isa.splat(0); FIELDS];
        for (field, words) in self.fields.iter_mut().zip(&mut boards) {
            *words = isa.load(field.at(at));
        }
        boards
    }

    /// Writes the chosen lanes from `at` on, and returns where they end.
    #[inline(always)]
    pub fn put<I: WordOps>(
        &mut self,
        isa: I,
        at: usize,
        boards: &[I::Words; FIELDS],
        lanes: u32,
    ) -> usize {
        for (field, &words) in self.fields.iter_mut().zip(boards) {
            isa.compress(words, lanes, field.at(at));
        }
        // Old processors count bits slowly.
        at + (if I::LANES == 1 { lanes } else { lanes.count_ones() }) as usize
    }
}
