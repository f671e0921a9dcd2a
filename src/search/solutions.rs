//! All solutions of a board, in lexicographic order and in constant memory.

use std::iter::{Flatten, FusedIterator};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, vec};

use rayon::prelude::*;

use super::subtree::Subtree;
use super::walk::Search;
use crate::board::{Board, Solution, Symmetry};
use crate::simd::Simd;

/// The *leaves* that are searched at once, on all cores. A leaf is a subtree whose solutions, some
/// thousands at most, are held in memory.
const MOST_LEAVES: usize = 32;

/// The boards that a look for a dead end may visit. That is a small part of a leaf's work.
const LOOK_AHEAD: u32 = 100;

/// A subtree with this many more open rows than a leaf is entered only if it has a solution. To find
/// one takes a leaf's work at least, which would slow a list if smaller subtrees were asked.
const PROVEN_ABOVE_LEAF: u32 = 3;

/// An iterator over solutions, in lexicographic order. See [`solutions`](crate::solutions).
pub struct Solutions {
    search: Search,
    simd: Simd,
    /// Whether to look for dead ends. Restrictions can leave a dead end far below the next row.
    looks_ahead: bool,
    /// The subtrees still to search, the next one last.
    waiting: Vec<Subtree>,
    /// The leaves in the next round. It grows, so that the first solution comes soon.
    round: usize,
    found: Flatten<vec::IntoIter<Vec<Solution>>>,
}

impl Solutions {
    /// A board's solutions. With a symmetry, they are only those that it leaves unchanged.
    pub(crate) fn new(
        board: Board,
        symmetry: Option<Symmetry>,
        search: Search,
        simd: Simd,
    ) -> Self {
        let root = symmetry.map_or(Some(board.into()), |turn| Subtree::symmetric(&board, turn));
        Solutions {
            search,
            simd,
            looks_ahead: search == Search::Bitmask && board.has_restrictions(),
            waiting: Vec::from_iter(root),
            round: 1,
            found: Vec::new().into_iter().flatten(),
        }
    }

    fn next_leaf(&mut self) -> Option<Subtree> {
        loop {
            let tree = self.waiting.pop()?;
            let Some(tree) = self.unless_dead(tree) else { continue };
            if tree.board.open_row_count() < tree.leaf_rows(self.search) {
                return Some(tree);
            }
            let first = self.waiting.len();
            self.waiting.extend(tree.board.next_squares().map(|square| tree.with(square)));
            self.waiting[first..].reverse();
        }
    }

    /// A subtree, unless it is seen to have no solution. It may gain queens that all its solutions
    /// share, which does not change their order.
    fn unless_dead(&self, tree: Subtree) -> Option<Subtree> {
        if !self.looks_ahead {
            return tree
                .board
                .open_rows()
                .all(|row| tree.board.safe_columns(row) != 0)
                .then_some(tree);
        }
        let tree = tree.with_forced_queens()?;
        let mut budget = LOOK_AHEAD;
        if tree.is_dead_end(&mut budget) {
            return None;
        }
        let is_small =
            tree.board.open_row_count() < tree.leaf_rows(self.search) + PROVEN_ABOVE_LEAF;
        (is_small || self.has_solution(tree, &AtomicBool::new(false))).then_some(tree)
    }

    /// Whether a subtree has a solution. Any solution will do, so this can take the tightest row or
    /// column first, as a count does. That rules a subtree out many times sooner than a search in
    /// order. `found` stops the other threads.
    fn has_solution(&self, tree: Subtree, found: &AtomicBool) -> bool {
        if found.load(Ordering::Relaxed) {
            return true;
        }
        let Some(tree) = tree.with_forced_queens() else { return false };
        if tree.board.open_row_count() > tree.leaf_rows(self.search) {
            let squares = tree.tightest_squares().into_par_iter().with_max_len(1);
            return squares.any(|square| self.has_solution(tree.with(square), found));
        }
        if tree.count(self.search, self.simd) > 0 {
            found.store(true, Ordering::Relaxed);
        }
        found.load(Ordering::Relaxed)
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
                [leaf] => vec![leaf.list(self.search, self.simd)],
                _ => leaves.par_iter().map(|leaf| leaf.list(self.search, self.simd)).collect(),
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
