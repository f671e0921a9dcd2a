//! Counts a piece of a search.
//!
//! Two rows give only a few hundred pieces, and on a large board each takes hours. So a piece is
//! split further, down to *leaves* of about a millisecond. Idle threads steal those, and between
//! them the piece reports its progress and hears of a stop.

use std::time::Instant;

use fastrand::Rng;
use rayon::prelude::*;

use super::subtree::Subtree;
use super::walk::Search;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Counter, PieceHandle, Pieces, Resources, Stopped};

/// Pieces that are subtrees of a search.
pub trait Subtrees: Pieces {
    /// A piece's subtree, and how many solutions each of its own stands for.
    fn subtree(&self, piece: usize) -> (Subtree, u128);
}

/// A search, ready to count.
pub struct SearchCounter<'a> {
    search: Search,
    pieces: &'a dyn Subtrees,
    simd: Simd,
    threads: usize,
    /// Restrictions can leave any row or column with few squares. Without them, it is the next.
    looks_ahead: bool,
}

enum Work {
    Leaf(Box<Subtree>),
    /// Each with its expected part of the work.
    Children(Vec<(Subtree, f64)>),
}

impl<'a> SearchCounter<'a> {
    pub fn new(
        search: Search,
        pieces: &'a dyn Subtrees,
        has_restrictions: bool,
        resources: &Resources,
    ) -> Result<Self, Error> {
        let (simd, is_bitmask) = (resources.simd(Simd::has_words)?, search == Search::Bitmask);
        Ok(SearchCounter {
            search,
            pieces,
            simd: if is_bitmask { simd } else { Simd::Portable },
            threads: resources.useful_threads(),
            looks_ahead: is_bitmask && has_restrictions,
        })
    }

    fn work(&self, tree: Subtree) -> Work {
        let tree = if self.looks_ahead { tree.with_forced_queens() } else { Some(tree) };
        let Some(tree) = tree else { return Work::Children(Vec::new()) };
        if tree.board.open_row_count() <= tree.leaf_rows(self.search) {
            return Work::Leaf(Box::new(tree));
        }
        let squares = if self.looks_ahead { tree.tightest_squares() } else { tree.usual_squares() };
        let trees = squares.into_iter().map(|square| tree.with(square));
        let mut children = Vec::from_iter(trees.map(|child| (child, child.breadth())));
        let all: f64 = children.iter().map(|child| child.1).sum();
        children.iter_mut().for_each(|child| child.1 /= all);
        Work::Children(children)
    }

    /// The solutions of a subtree that is this `share` of its piece.
    fn count_tree(&self, tree: Subtree, share: f64, handle: &PieceHandle) -> Result<u128, Stopped> {
        handle.check()?;
        let solutions = match handle.timed(|| self.work(tree)) {
            Work::Leaf(leaf) => handle.timed(|| leaf.count(self.search, self.simd)),
            Work::Children(children) if children.is_empty() => 0,
            Work::Children(children) => {
                return (children.into_par_iter().with_max_len(1))
                    .map(|(child, part)| self.count_tree(child, share * part, handle))
                    .try_reduce(|| 0, |a, b| Ok(a + b));
            }
        };
        handle.advance(share);
        Ok(solutions.into())
    }
}

impl Counter for SearchCounter<'_> {
    fn backend(&self) -> String {
        self.simd.to_string()
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn peak_memory(&self) -> usize {
        (6 << 20) + self.threads * (1 << 18) + 48 * self.pieces.len()
    }

    fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let (tree, weight) = self.pieces.subtree(piece);
        Ok(weight * self.count_tree(tree, 1.0, handle)?)
    }

    /// Times one random leaf.
    fn sample(&self, piece: usize, rng: &mut Rng, _: &PieceHandle) -> Result<f64, Error> {
        let (mut tree, mut chance) = (self.pieces.subtree(piece).0, 1.0);
        loop {
            let children = match self.work(tree) {
                Work::Children(children) => children,
                Work::Leaf(leaf) => {
                    let began = Instant::now();
                    std::hint::black_box(leaf.count(self.search, self.simd));
                    return Ok(began.elapsed().as_secs_f64() / chance);
                }
            };
            let mut left = rng.f64();
            let drawn = children.into_iter().find(|(_, part)| {
                left -= part;
                left < 0.0
            });
            let Some((child, part)) = drawn else { return Ok(0.0) };
            (tree, chance) = (child, chance * part);
        }
    }
}
