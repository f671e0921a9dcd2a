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
use crate::board::{Board, Solution, bits};
use crate::simd::{MAX_WORD_LANES, Simd, WordKernel, WordOps};

/// The boards in one step. More make the loop's start and end count for less, and fewer keep the
/// busy rows' stacks in the first-level cache.
const CHUNK: usize = 224;

/// A stack gets a chunk only while it holds less than one, and a chunk is rounded up to whole
/// registers. A power of two lets a mask take the place of a bounds check.
const CAPACITY: usize = (2 * CHUNK + 2 * MAX_WORD_LANES).next_power_of_two();

/// The most open rows. Their number fits four bits, and their 16! orders fit a `u64`.
const MOST_ROWS: usize = 16;

/// To count, a board has four fields: the free columns, the two diagonals, and the squares that are
/// still to try.
const COUNTING: usize = 4;
const OPEN: usize = 3;

/// To list, it has four more. Field 4 + i has the columns whose queen's depth has bit i set.
const LISTING: usize = COUNTING + 4;

/// The unfinished boards that wait for a queen on one row.
struct Stack<const FIELDS: usize> {
    fields: [Field; FIELDS],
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

impl<const FIELDS: usize> Stack<FIELDS> {
    const EMPTY: Self =
        Stack { fields: [const { Field([0; CAPACITY + MAX_WORD_LANES]) }; FIELDS], len: 0 };

    #[inline(always)]
    fn get<I: WordOps>(&mut self, isa: I, at: usize) -> [I::Words; FIELDS] {
        let mut boards = [isa.splat(0); FIELDS];
        for (field, words) in self.fields.iter_mut().zip(&mut boards) {
            *words = isa.load(field.at(at));
        }
        boards
    }

    /// Writes the chosen lanes from `at` on, and returns where they end.
    #[inline(always)]
    fn put<I: WordOps>(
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

/// The number of solutions of a board with at most 16 open rows. The processor must be able to run
/// `simd`.
pub fn count(board: &Board, simd: Simd) -> u64 {
    thread_local!(static STACKS: RefCell<Vec<Stack<COUNTING>>> = const { RefCell::new(Vec::new()) });
    let (rows, mut solutions) = (open_rows(board), 0);
    let mut finish = |last: &Stack<COUNTING>| solutions += last.len as u64;
    STACKS.with_borrow_mut(|stacks| search(&rows, simd, stacks, &mut finish));
    solutions
}

/// Those solutions themselves, in lexicographic order.
pub fn list(board: &Board, simd: Simd) -> Vec<Solution> {
    thread_local!(static STACKS: RefCell<Vec<Stack<LISTING>>> = const { RefCell::new(Vec::new()) });
    let (rows, start, mut solutions) = (open_rows(board), Solution::begin(board), Vec::new());
    let columns = board
        .queens()
        .fold(u32::MAX >> (32 - board.size()), |free, (_, column)| free ^ 1 << column);
    let mut finish = |last: &Stack<LISTING>| {
        solutions.extend((0..last.len).map(|place| {
            let (fields, mut solution) =
                (last.fields.each_ref().map(|field| field.0[place]), start);
            for column in bits(columns & !fields[OPEN]) {
                let depth = fields[COUNTING..]
                    .iter()
                    .rfold(0, |depth, field| depth << 1 | field >> column & 1);
                solution.place((rows[depth as usize].number, column));
            }
            rows.last().inspect(|row| solution.place((row.number, fields[OPEN].trailing_zeros())));
            solution
        }));
    };
    STACKS.with_borrow_mut(|stacks| search(&rows, simd, stacks, &mut finish));
    solutions.sort_unstable();
    solutions
}

/// The last row has one free column, so each board that reaches its stack is a solution. `finish`
/// gets those. The stacks are empty before and after.
fn search<const FIELDS: usize>(
    rows: &[Row],
    simd: Simd,
    stacks: &mut Vec<Stack<FIELDS>>,
    finish: &mut dyn FnMut(&Stack<FIELDS>),
) {
    assert!(rows.len() <= MOST_ROWS);
    stacks.resize_with(stacks.len().max(rows.len()).max(1), || Stack::EMPTY);
    let first = &mut stacks[0];
    first.fields.iter_mut().for_each(|field| field.0[0] = 0);
    (first.fields[0].0[0], first.fields[OPEN].0[0]) =
        (u32::MAX, rows.first().map_or(0, |row| row.safe));
    first.len = usize::from(rows.first().is_none_or(|row| row.safe != 0));
    simd.run_words(Search { rows, stacks, finish }).expect("the instruction set was checked");
}

struct Search<'a, const FIELDS: usize> {
    rows: &'a [Row],
    stacks: &'a mut [Stack<FIELDS>],
    finish: &'a mut dyn FnMut(&Stack<FIELDS>),
}

impl<const FIELDS: usize> WordKernel for Search<'_, FIELDS> {
    type Output = ();

    fn run<I: WordOps>(self, isa: I) {
        let Search { rows, stacks, finish } = self;
        let last = rows.len().saturating_sub(1);
        // The stacks above `top` are empty. The others wait for a whole chunk.
        let (mut top, mut depth) = (0, 0);
        while top <= last {
            if depth < last && stacks[depth + 1].len >= CHUNK {
                depth += 1;
            } else if depth > top && stacks[depth].len < CHUNK {
                depth -= 1;
            } else if stacks[depth].len == 0 {
                (top, depth) = (top + 1, top + 1);
            } else if depth == last {
                finish(&stacks[last]);
                stacks[last].len = 0;
            } else {
                let [stack, below, ..] = &mut stacks[depth..] else { unreachable!() };
                // With no row after the next, the step looks at the next one twice.
                let next = rows[depth + 1];
                let after = rows.get(depth + 2).copied().unwrap_or(Row { gap: 0, ..next });
                step(isa, depth, stack, below, next, after);
            }
        }
    }
}

/// Puts a queen on each board of a stack's last chunk.
#[inline(always)]
fn step<I: WordOps, const FIELDS: usize>(
    isa: I,
    depth: usize,
    stack: &mut Stack<FIELDS>,
    below: &mut Stack<FIELDS>,
    next: Row,
    after: Row,
) {
    isa.enable(
        #[inline(always)]
        move || {
            let start = stack.len.saturating_sub(CHUNK) / MAX_WORD_LANES * MAX_WORD_LANES;
            let (mut kept, mut pushed) = (start, below.len);
            // The lanes past the end have nothing to try.
            *stack.fields[OPEN].at(stack.len) = [0; MAX_WORD_LANES];
            let (gap, gap_after) = (isa.splat(next.gap), isa.splat(after.gap));
            for register in 0..(stack.len - start).div_ceil(I::LANES) {
                let mut boards = stack.get(isa, start + register * I::LANES);
                let rest = isa.and(boards[OPEN], isa.sub(boards[OPEN], isa.splat(1)));
                let queen = isa.without(boards[OPEN], rest);
                boards[OPEN] = rest;
                kept = stack.put(isa, kept, &boards, isa.both_nonzero(rest, rest));

                let free = isa.without(boards[0], queen);
                let left = isa.shift_left(isa.or(boards[1], queen), gap);
                let right = isa.shift_right(isa.or(boards[2], queen), gap);
                let open = isa.without(isa.and(free, isa.splat(next.safe)), isa.or(left, right));
                let attacked =
                    isa.or(isa.shift_left(left, gap_after), isa.shift_right(right, gap_after));
                let open_after = isa.without(isa.and(free, isa.splat(after.safe)), attacked);
                (boards[0], boards[1], boards[2], boards[OPEN]) = (free, left, right, open);
                for (bit, columns) in boards[COUNTING..].iter_mut().enumerate() {
                    let mark = if depth >> bit & 1 == 1 { u32::MAX } else { 0 };
                    *columns = isa.or(*columns, isa.and(queen, isa.splat(mark)));
                }
                let lives =
                    isa.both_nonzero(queen, open) & isa.both_nonzero(open_after, open_after);
                pushed = below.put(isa, pushed, &boards, lives);
            }
            (stack.len, below.len) = (kept, pushed);
        },
    )
}
