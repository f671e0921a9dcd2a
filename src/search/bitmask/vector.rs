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
//!
//! With `TURNED`, it finds the solutions of a board on which a half turn was imposed. It fills the
//! lower half, and each queen brings her image in the upper half. That lies above all rows still to
//! fill, so the same three masks hold its attacks.

use std::cell::RefCell;

use super::stack::{CHUNK, Stack};
use super::{Row, open_rows};
use crate::board::{Board, Solution, bits};
use crate::simd::{MAX_WORD_LANES, Simd, WordOps, with_words};

/// The most rows to fill. Those before the last, counted from 1, fit four bits.
const MOST_ROWS: usize = 16;

/// To count, a board has four fields: the free columns, the two diagonals, and the squares that are
/// still to try.
const COUNTING: usize = 4;
const FREE: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const OPEN: usize = 3;

/// To list, it has four more. Field 4 + i has the columns whose queen's depth, counted from 1, has
/// bit i set.
const LISTING: usize = COUNTING + 4;

/// The number of solutions of a board with at most 16 rows to fill. The processor must be able to
/// run `simd`.
pub fn count<const TURNED: bool>(board: &Board, simd: Simd) -> u64 {
    thread_local!(static STACKS: RefCell<Vec<Stack<COUNTING>>> = const { RefCell::new(Vec::new()) });
    let n = board.size();
    let mut solutions = 0;
    let rows = open_rows(board, if TURNED { n / 2 } else { 0 });
    if rows.is_empty() {
        return 1;
    }
    let mut finish = |last: &Stack<COUNTING>| {
        // The last row has one free column, or under a half turn two.
        let open = last.fields[OPEN].0[..last.len].iter();
        let seconds = if TURNED { open.filter(|&&open| open & (open - 1) != 0).count() } else { 0 };
        solutions += (last.len + seconds) as u64;
    };
    STACKS.with_borrow_mut(|stacks| search::<_, TURNED>(n, &rows, simd, stacks, &mut finish));
    solutions
}

/// The solutions that [`count`] counts, in lexicographic order.
pub fn list<const TURNED: bool>(board: &Board, simd: Simd) -> Vec<Solution> {
    thread_local!(static STACKS: RefCell<Vec<Stack<LISTING>>> = const { RefCell::new(Vec::new()) });
    let n = board.size();
    let start = Solution::begin(board);
    let mut solutions = Vec::new();
    let rows = open_rows(board, if TURNED { n / 2 } else { 0 });
    let Some(last_row) = rows.last() else { return vec![start] };
    let place = |solution: &mut Solution, row: &Row, column| {
        solution.place((row.number, column));
        if TURNED {
            solution.place((n - 1 - row.number, n - 1 - column));
        }
    };
    let mut finish = |last: &Stack<LISTING>| {
        for at in 0..last.len {
            let fields = last.fields.each_ref().map(|field| field.0[at]);
            let mut solution = start;
            let depths = &fields[COUNTING..];
            for column in bits(depths.iter().fold(0, |columns, field| columns | field)) {
                let depth = depths.iter().rfold(0, |depth, field| depth << 1 | field >> column & 1);
                place(&mut solution, &rows[depth as usize - 1], column);
            }
            for column in bits(fields[OPEN]) {
                place(&mut solution, last_row, column);
                solutions.push(solution);
            }
        }
    };
    STACKS.with_borrow_mut(|stacks| search::<_, TURNED>(n, &rows, simd, stacks, &mut finish));
    solutions.sort_unstable();
    solutions
}

/// Fills these rows. `finish` gets the boards that reach the last row, where each open square is a
/// solution. The stacks are empty before and after.
fn search<const FIELDS: usize, const TURNED: bool>(
    n: u32,
    rows: &[Row],
    simd: Simd,
    stacks: &mut Vec<Stack<FIELDS>>,
    finish: &mut dyn FnMut(&Stack<FIELDS>),
) {
    assert!(rows.len() <= MOST_ROWS);
    stacks.resize_with(stacks.len().max(rows.len()), || Stack::EMPTY);
    let first = &mut stacks[0];
    first.fields.iter_mut().for_each(|field| field.0[0] = 0);
    first.fields[FREE].0[0] = u32::MAX;
    first.fields[OPEN].0[0] = rows[0].safe;
    first.len = usize::from(rows[0].safe != 0);
    with_words!(simd, |isa| empty_stacks::<_, _, TURNED>(isa, n, rows, stacks, finish))
        .expect("the instruction set was checked");
}

fn empty_stacks<I: WordOps, const FIELDS: usize, const TURNED: bool>(
    isa: I,
    n: u32,
    rows: &[Row],
    stacks: &mut [Stack<FIELDS>],
    finish: &mut dyn FnMut(&Stack<FIELDS>),
) {
    let last = rows.len() - 1;
    // The stacks above `top` are empty. The others wait for a whole chunk.
    let mut top = 0;
    let mut depth = 0;
    while top <= last {
        if depth < last && stacks[depth + 1].len >= CHUNK {
            depth += 1;
        } else if depth > top && stacks[depth].len < CHUNK {
            depth -= 1;
        } else if stacks[depth].len == 0 {
            top += 1;
            depth = top;
        } else if depth == last {
            finish(&stacks[last]);
            stacks[last].len = 0;
        } else {
            let [stack, below, ..] = &mut stacks[depth..] else { unreachable!() };
            // With no row after the next, the step looks at the next one twice.
            let next = rows[depth + 1];
            let after = rows.get(depth + 2).copied().unwrap_or(Row { gap: 0, ..next });
            step::<_, _, TURNED>(isa, n, depth, stack, below, next, after);
        }
    }
}

/// Puts a queen on each board of a stack's last chunk.
#[inline(always)]
fn step<I: WordOps, const FIELDS: usize, const TURNED: bool>(
    isa: I,
    n: u32,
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
            let mut kept = start;
            let mut pushed = below.len;
            // The lanes past the end have nothing to try.
            *stack.fields[OPEN].at(stack.len) = [0; MAX_WORD_LANES];
            let gap = isa.splat(next.gap);
            let gap_after = isa.splat(after.gap);
            for register in 0..(stack.len - start).div_ceil(I::LANES) {
                let mut boards = stack.get(isa, start + register * I::LANES);
                let rest = isa.and(boards[OPEN], isa.sub(boards[OPEN], isa.splat(1)));
                let queen = isa.without(boards[OPEN], rest);
                boards[OPEN] = rest;
                kept = stack.put(isa, kept, &boards, isa.both_nonzero(rest, rest));

                let mut free = isa.without(boards[FREE], queen);
                let mut left = isa.shift_left(isa.or(boards[LEFT], queen), gap);
                let mut right = isa.shift_right(isa.or(boards[RIGHT], queen), gap);
                if TURNED {
                    let image = isa.shift_right(reversed(isa, queen), isa.splat(32 - n));
                    let distance = isa.splat(2 * next.number - next.gap + 1 - n);
                    free = isa.without(free, image);
                    left = isa.or(left, isa.shift_left(image, distance));
                    right = isa.or(right, isa.shift_right(image, distance));
                }
                let open = isa.without(isa.and(free, isa.splat(next.safe)), isa.or(left, right));
                let attacked =
                    isa.or(isa.shift_left(left, gap_after), isa.shift_right(right, gap_after));
                let open_after = isa.without(isa.and(free, isa.splat(after.safe)), attacked);
                boards[FREE] = free;
                boards[LEFT] = left;
                boards[RIGHT] = right;
                boards[OPEN] = open;
                for (bit, columns) in boards[COUNTING..].iter_mut().enumerate() {
                    let mark = if (depth + 1) >> bit & 1 == 1 { u32::MAX } else { 0 };
                    *columns = isa.or(*columns, isa.and(queen, isa.splat(mark)));
                }
                let lives =
                    isa.both_nonzero(queen, open) & isa.both_nonzero(open_after, open_after);
                pushed = below.put(isa, pushed, &boards, lives);
            }
            stack.len = kept;
            below.len = pushed;
        },
    )
}

/// Each word with its bits in the opposite order.
#[inline(always)]
fn reversed<I: WordOps>(isa: I, mut words: I::Words) -> I::Words {
    for width in [16, 8, 4, 2, 1] {
        let lower = isa.splat(u32::MAX / ((1 << width) + 1));
        let width = isa.splat(width);
        let raised = isa.shift_left(isa.and(words, lower), width);
        words = isa.or(raised, isa.and(isa.shift_right(words, width), lower));
    }
    words
}
