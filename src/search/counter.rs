//! Counts a piece of a search.
//!
//! Two rows give only a few hundred pieces, and on a large board each takes hours. So a piece is
//! split further, down to *leaves* of about a millisecond. Idle threads steal those, and between
//! them the piece reports its progress and hears of a stop.

use std::time::Instant;

use fastrand::Rng;
use rayon::prelude::*;

use super::bitmask::vector;
use super::split::Split;
use super::step::Step;
use super::walk::Search;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Counter, PieceHandle, Resources, Stopped};

/// A search, ready to count.
pub struct SearchCounter<'a> {
    search: Search,
    split: &'a Split,
    simd: Simd,
    threads: usize,
    /// The most open rows in a leaf.
    leaf_rows: u32,
}

impl<'a> SearchCounter<'a> {
    pub fn new(
        search: Search,
        split: &'a Split,
        leaf_rows: u32,
        resources: &Resources,
    ) -> Result<Self, Error> {
        let simd = resources.simd(Simd::has_words)?;
        let simd = if search == Search::Bitmask { simd } else { Simd::Portable };
        Ok(SearchCounter { search, split, simd, threads: resources.useful_threads(), leaf_rows })
    }

    /// The solutions of a board that is this `share` of its piece.
    fn count_board(
        &self,
        board: &Board,
        share: f64,
        handle: &PieceHandle,
    ) -> Result<u128, Stopped> {
        handle.check()?;
        if board.open_row_count() <= self.leaf_rows {
            let solutions = handle.timed(|| self.count_leaf(board));
            handle.advance(share);
            return Ok(solutions.into());
        }
        let children = children(board).into_par_iter().with_max_len(1);
        children
            .map(|(child, part)| self.count_board(&child, share * part, handle))
            .try_reduce(|| 0, |a, b| Ok(a + b))
    }

    fn count_leaf(&self, board: &Board) -> u64 {
        if self.search == Search::Bitmask {
            return vector::count(board, self.simd);
        }
        let mut solutions = 0;
        self.search.all_steps(board, |step| solutions += u64::from(step == Step::Solved));
        solutions
    }
}

impl Counter for SearchCounter<'_> {
    fn backend(&self) -> String {
        self.simd.to_string()
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn peak_memory(&self, _shards: usize) -> usize {
        (6 << 20) + self.threads * (1 << 18) + 48 * self.split.len()
    }

    fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let board = self.split.board(piece);
        Ok(self.split.weight(&board) * self.count_board(&board, 1.0, handle)?)
    }

    /// Times one random leaf.
    fn sample(
        &self,
        piece: usize,
        _shards: usize,
        rng: &mut Rng,
        _: &PieceHandle,
    ) -> Result<f64, Error> {
        let (mut board, mut chance) = (self.split.board(piece), 1.0);
        while board.open_row_count() > self.leaf_rows {
            let mut left = rng.f64();
            let drawn = children(&board).into_iter().find(|(_, part)| {
                left -= part;
                left < 0.0
            });
            let Some((child, part)) = drawn else { return Ok(0.0) };
            (board, chance) = (child, chance * part);
        }
        let began = Instant::now();
        std::hint::black_box(self.count_leaf(&board));
        Ok(began.elapsed().as_secs_f64() / chance)
    }
}

/// A number in proportion to the work of a board: the ways to choose a safe square on each row
/// down to where the search is widest, if those queens did not attack each other.
pub fn breadth(board: &Board) -> f64 {
    let rows = board.open_rows().take(board.open_row_count().saturating_sub(4) as usize);
    rows.map(|row| f64::from(board.safe_columns(row).count_ones()).max(0.5)).product()
}

/// The boards with a queen on the next open row, each with its expected part of the work.
fn children(board: &Board) -> Vec<(Board, f64)> {
    let boards = board.next_squares().map(|square| board.with(square));
    let mut children = Vec::from_iter(boards.map(|child| (child, breadth(&child))));
    let all: f64 = children.iter().map(|child| child.1).sum();
    children.iter_mut().for_each(|child| child.1 /= all);
    children
}
