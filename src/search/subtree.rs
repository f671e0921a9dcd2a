//! Counts a piece of a search.
//!
//! Two rows give only a few hundred pieces, and on a large board each takes hours. So a piece is
//! split further, down to *leaves* of about a millisecond. Idle threads steal those, and between
//! them the piece reports its progress and hears of a stop.

use std::time::Instant;

use fastrand::Rng;
use rayon::prelude::*;

use super::Search;
use crate::backtrack::Step;
use crate::bitmask::vector;
use crate::board::Board;
use crate::run::{Pulse, Stopped};
use crate::simd::Simd;

/// A search, ready to count.
#[derive(Clone, Copy)]
pub struct Counter {
    search: Search,
    simd: Simd,
    /// The most open rows in a leaf.
    leaf_rows: u32,
}

impl Counter {
    /// The split leaves `unsplit_rows` open. The processor must be able to run `simd`.
    pub fn new(search: Search, simd: Simd, n: u32, unsplit_rows: u32) -> Self {
        Counter { search, simd, leaf_rows: search.leaf_rows(n).min(unsplit_rows) }
    }

    /// A number in proportion to the work of a board: the ways to choose a safe square on each row
    /// down to where the search is widest, if those queens did not attack each other.
    pub fn breadth(board: &Board) -> f64 {
        let rows = board.open_rows().take(board.open_row_count().saturating_sub(4) as usize);
        rows.map(|row| f64::from(board.safe_columns(row).count_ones()).max(0.5)).product()
    }

    /// The solutions of a board that is this `share` of its piece.
    pub fn count(&self, board: &Board, share: f64, pulse: &Pulse) -> Result<u128, Stopped> {
        pulse.check()?;
        if board.open_row_count() <= self.leaf_rows {
            let solutions = pulse.timed(|| self.count_leaf(board));
            pulse.advance(share);
            return Ok(solutions.into());
        }
        let children = children(board).into_par_iter().with_max_len(1);
        children
            .map(|(child, part)| self.count(&child, share * part, pulse))
            .try_reduce(|| 0, |a, b| Ok(a + b))
    }

    pub fn count_leaf(&self, board: &Board) -> u64 {
        if self.search == Search::Bitmask {
            return vector::count(board, self.simd);
        }
        let mut solutions = 0;
        self.search.all_steps(board, |step| solutions += u64::from(step == Step::Solved));
        solutions
    }

    /// Estimates a board's seconds on one core, from the time of one random leaf.
    pub fn sample(&self, mut board: Board, rng: &mut Rng) -> f64 {
        let mut chance = 1.0;
        while board.open_row_count() > self.leaf_rows {
            let mut left = rng.f64();
            let drawn = children(&board).into_iter().find(|(_, part)| {
                left -= part;
                left < 0.0
            });
            let Some((child, part)) = drawn else { return 0.0 };
            (board, chance) = (child, chance * part);
        }
        let began = Instant::now();
        std::hint::black_box(self.count_leaf(&board));
        began.elapsed().as_secs_f64() / chance
    }
}

/// The boards with a queen on the next open row, each with its expected part of the work.
fn children(board: &Board) -> Vec<(Board, f64)> {
    let boards = board.next_squares().map(|square| board.with(square));
    let mut children = Vec::from_iter(boards.map(|child| (child, Counter::breadth(&child))));
    let all: f64 = children.iter().map(|child| child.1).sum();
    children.iter_mut().for_each(|child| child.1 /= all);
    children
}
