//! The expected time of the bitmask search on a board with fixed queens or blocked squares.

use fastrand::Rng;

use super::subtree::Subtree;
use super::walk::Search;
use crate::board::Board;

/// With so many descents, the estimate varies by about a fifth, and takes a few milliseconds.
const DESCENTS: u32 = 300;

/// The cycles for a board above the leaves, and inside a leaf. Both are fitted to times with AVX2, on
/// random boards of n = 16 to 32.
const CYCLES_ABOVE_LEAVES: f64 = 7000.0;
const CYCLES_IN_A_LEAF: f64 = 2.8;

/// The expected cycles of a board, from random descents. A random descent meets a board that stands
/// for as many as there were choices on the way to it (Knuth, 1975).
pub fn cycles(board: &Board) -> f64 {
    let mut rng = Rng::with_seed(0);
    let mut cycles = 0.0;
    for _ in 0..DESCENTS {
        let mut tree = Subtree::from(*board);
        let mut boards = 1.0;
        while !tree.is_full() {
            let (squares, each) = if tree.board.open_row_count() > tree.leaf_rows(Search::Bitmask) {
                (tree.tightest_squares(), CYCLES_ABOVE_LEAVES)
            } else {
                (tree.usual_squares(), CYCLES_IN_A_LEAF)
            };
            cycles += boards * each;
            let Some(&square) = rng.choice(&squares) else { break };
            tree = tree.with(square);
            boards *= squares.len() as f64;
        }
    }
    cycles / f64::from(DESCENTS)
}
