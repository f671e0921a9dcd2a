//! All solutions of a board, in lexicographic order and in constant memory.

use std::iter::{Flatten, FusedIterator};
use std::{fmt, vec};

use rayon::prelude::*;

use super::bitmask::vector;
use super::step::Step;
use super::walk::Search;
use crate::board::{Board, Solution};
use crate::simd::Simd;

/// The *leaves* that are searched at once, on all cores. A leaf is a subtree whose solutions, some
/// thousands at most, are held in memory.
const MOST_LEAVES: usize = 32;

/// An iterator over solutions, in lexicographic order. See [`solutions`](crate::solutions).
pub struct Solutions {
    search: Search,
    simd: Simd,
    /// The subtrees still to search, the next one last.
    waiting: Vec<Board>,
    /// The leaves in the next round. It grows, so that the first solution comes soon.
    round: usize,
    found: Flatten<vec::IntoIter<Vec<Solution>>>,
}

impl Solutions {
    pub(crate) fn new(board: Board, search: Search) -> Self {
        let simd = Simd::fastest(Simd::has_words);
        Solutions {
            search,
            simd,
            waiting: vec![board],
            round: 1,
            found: Vec::new().into_iter().flatten(),
        }
    }

    fn next_leaf(&mut self) -> Option<Board> {
        loop {
            let board = self.waiting.pop()?;
            if board.open_rows().any(|row| board.safe_columns(row) == 0) {
                continue;
            }
            if board.open_row_count() < self.search.leaf_rows(board.size()) {
                return Some(board);
            }
            let first = self.waiting.len();
            self.waiting.extend(board.next_squares().map(|square| board.with(square)));
            self.waiting[first..].reverse();
        }
    }

    fn of_leaf(&self, board: &Board) -> Vec<Solution> {
        if self.search == Search::Bitmask {
            return vector::list(board, self.simd);
        }
        let (mut solution, mut found) = (Solution::begin(board), Vec::new());
        self.search.all_steps(board, |step| match step {
            Step::Place(square) => solution.place(square),
            Step::Backtrack(_) => {}
            Step::Solved => found.push(solution),
        });
        found
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            if let Some(solution) = self.found.next() {
                return Some(solution);
            }
            let leaves = Vec::from_iter((0..self.round).map_while(|_| self.next_leaf()));
            self.round = MOST_LEAVES.min(2 * self.round);
            let found: Vec<_> = match &leaves[..] {
                [] => return None,
                [leaf] => vec![self.of_leaf(leaf)],
                _ => leaves.par_iter().map(|leaf| self.of_leaf(leaf)).collect(),
            };
            self.found = found.into_iter().flatten();
        }
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
