//! The bitmask search without branches.
//!
//! The textbook recursion spends most of its time on mispredicted branches. Here each open row has
//! a stack of unfinished boards instead, and a vector step advances many of them:
//!
//! ```text
//! for each board of a chunk, a register at a time:
//!     put a queen on its lowest open square
//!     keep the board in this row's stack, if it has more open squares
//!     push the new board on the next row's, unless one of the next two rows is all attacked
//! ```

use std::cell::RefCell;

use super::{Row, open_rows};
use crate::board::Board;
use crate::simd::{MAX_WORD_LANES, Simd, WordKernel, WordOps};

/// The boards in one step. More make the loop's start and end count for less, and fewer keep the
/// busy rows' stacks in the first-level cache.
const CHUNK: usize = 224;

/// A stack gets a chunk only while it holds less than one, and a chunk is rounded up to whole
/// registers. A power of two lets a mask take the place of a bounds check.
const CAPACITY: usize = (2 * CHUNK + 2 * MAX_WORD_LANES).next_power_of_two();

/// The unfinished boards that wait for a queen on one row.
struct Stack {
    /// The free columns, the two diagonals, and the squares still to try.
    fields: [Field; 4],
    len: usize,
}

#[repr(align(64))]
struct Field([u32; CAPACITY + MAX_WORD_LANES]);

impl Field {
    #[inline(always)]
    fn at(&mut self, at: usize) -> &mut [u32; MAX_WORD_LANES] {
        &mut self.0[at % CAPACITY..].as_chunks_mut().0[0]
    }
}

impl Stack {
    const EMPTY: Stack =
        Stack { fields: [const { Field([0; CAPACITY + MAX_WORD_LANES]) }; 4], len: 0 };

    /// Writes the chosen lanes from `at` on, and returns where they end.
    #[inline(always)]
    fn put<I: WordOps>(&mut self, isa: I, at: usize, boards: [I::Words; 4], lanes: u32) -> usize {
        for (field, words) in self.fields.iter_mut().zip(boards) {
            isa.compress(words, lanes, field.at(at));
        }
        at + ones::<I>(lanes)
    }
}

#[inline(always)]
fn ones<I: WordOps>(lanes: u32) -> usize {
    (if I::LANES == 1 { lanes } else { lanes.count_ones() }) as usize
}

/// The solutions of a board with at most 20 open rows, whose orders number less than 2^64.
/// The processor must be able to run `simd`.
pub fn count(board: &Board, simd: Simd) -> u64 {
    thread_local!(static STACKS: RefCell<Vec<Stack>> = const { RefCell::new(Vec::new()) });
    let rows = open_rows(board);
    assert!(rows.len() <= 20);
    match rows[..] {
        [] => 1,
        [row] => row.safe.count_ones().into(),
        _ => STACKS.with_borrow_mut(|stacks| {
            stacks.resize_with(stacks.len().max(rows.len()), || Stack::EMPTY);
            simd.run_words(Search { rows: &rows, stacks }).expect("the instruction set was checked")
        }),
    }
}

/// A search of two rows or more. The stacks are empty before and after.
struct Search<'a> {
    rows: &'a [Row],
    stacks: &'a mut [Stack],
}

impl WordKernel for Search<'_> {
    type Output = u64;

    fn run<I: WordOps>(self, isa: I) -> u64 {
        let Search { rows, stacks } = self;
        for (field, word) in stacks[0].fields.iter_mut().zip([u32::MAX, 0, 0, rows[0].safe]) {
            field.0[0] = word;
        }
        stacks[0].len = 1;
        // The stacks above `top` are empty. The others wait for a whole chunk.
        let (mut top, mut depth, mut solutions) = (0, 0, 0);
        while top + 1 < rows.len() {
            let [stack, below, ..] = &mut stacks[depth..] else { unreachable!() };
            if below.len >= CHUNK {
                depth += 1;
            } else if depth > top && stack.len < CHUNK {
                depth -= 1;
            } else if stack.len == 0 {
                (top, depth) = (top + 1, top + 1);
            } else if let [next, after, ..] = rows[depth + 1..] {
                step::<I, false>(isa, stack, below, next, after);
            } else {
                solutions += step::<I, true>(isa, stack, below, rows[depth + 1], Row::default());
            }
        }
        solutions
    }
}

/// Puts a queen on each board of a stack's last chunk. If `next` is the `LAST` row, it has one free
/// column at most, and the step returns the solutions.
#[inline(always)]
fn step<I: WordOps, const LAST: bool>(
    isa: I,
    stack: &mut Stack,
    below: &mut Stack,
    next: Row,
    after: Row,
) -> u64 {
    isa.enable(
        #[inline(always)]
        move || {
            let start = stack.len.saturating_sub(CHUNK) / MAX_WORD_LANES * MAX_WORD_LANES;
            let (mut kept, mut pushed, mut solutions) = (start, below.len, 0);
            // The lanes past the end have nothing to try.
            *stack.fields[3].at(stack.len) = [0; MAX_WORD_LANES];
            let (gap, gap_after) = (isa.splat(next.gap), isa.splat(after.gap));
            for register in 0..(stack.len - start).div_ceil(I::LANES) {
                let at = start + register * I::LANES;
                let [free, left, right, open] = &mut stack.fields;
                let (free, left) = (isa.load(free.at(at)), isa.load(left.at(at)));
                let (right, open) = (isa.load(right.at(at)), isa.load(open.at(at)));
                let rest = isa.and(open, isa.sub(open, isa.splat(1)));
                let queen = isa.without(open, rest);
                kept =
                    stack.put(isa, kept, [free, left, right, rest], isa.both_nonzero(rest, rest));

                let free = isa.without(free, queen);
                let left = isa.shift_left(isa.or(left, queen), gap);
                let right = isa.shift_right(isa.or(right, queen), gap);
                let open = isa.without(isa.and(free, isa.splat(next.safe)), isa.or(left, right));
                let grows = isa.both_nonzero(queen, open);
                if LAST {
                    solutions += ones::<I>(grows) as u64;
                } else {
                    let attacked =
                        isa.or(isa.shift_left(left, gap_after), isa.shift_right(right, gap_after));
                    let open_after = isa.without(isa.and(free, isa.splat(after.safe)), attacked);
                    let lives = grows & isa.both_nonzero(open_after, open_after);
                    pushed = below.put(isa, pushed, [free, left, right, open], lives);
                }
            }
            (stack.len, below.len) = (kept, pushed);
            solutions
        },
    )
}
