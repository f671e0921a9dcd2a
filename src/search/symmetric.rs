//! The pieces that count the solutions that a half or a quarter turn leaves unchanged. Each is a way
//! to place two orbits.
//!
//! Checkpoints name both kinds by number, so neither may change. `docs/checkpoints.md` states them.

use super::subtree::Subtree;
use super::walk::Search;
use crate::board::{Board, Symmetry, bits};
use crate::simd::Simd;
use crate::work::{PieceHandle, Route, Stopped};

const SPLIT_ORBITS: usize = 2;

/// The count up to symmetry, from the sum of all pieces of a count with `unique`, and perhaps with a
/// turn. `None` means that the sum is wrong.
///
/// No reflection leaves a solution unchanged for n > 1. So by Burnside's lemma there are
/// (all + half + 2 × quarter) / 8 families. Those that a half turn keeps number (half + quarter) / 4,
/// and those that a quarter turn keeps have two solutions each.
pub fn up_to_symmetry(n: u32, turn: Option<Symmetry>, sum: u128) -> Option<u128> {
    let each = u128::from(if n == 1 { 4 } else { 8 } / turn.map_or(1, Symmetry::order));
    sum.is_multiple_of(each).then_some(sum / each)
}

/// The pieces of a count with a turn, each with the solutions that one of its own stands for.
pub fn split(board: &Board, symmetry: Symmetry, route: Route) -> Vec<(Subtree, u128)> {
    let n = board.size();
    // Route 2 fills other rows first, so that it shares no subtree with route 1.
    let deepen = |(tree, weight): (Subtree, u128)| {
        if tree.is_full() {
            return vec![(tree, weight)];
        }
        let mut rows = tree.board.open_rows().filter(|&row| row >= n / 2);
        let first = rows.next().expect("the open rows are symmetric");
        let row = if route == Route::Second { rows.next().unwrap_or(first) } else { first };
        // The middle column of an odd board is taken, so the mirror halves the row exactly.
        let halved = tree.board == tree.board.mirrored();
        let kept = |&column: &u32| !halved || (2 * column < n) == (route == Route::First);
        let columns = bits(tree.board.safe_columns(row)).filter(kept);
        columns.map(|column| (tree.with((row, column)), weight << u32::from(halved))).collect()
    };
    let root = Vec::from_iter(Subtree::symmetric(board, symmetry).map(|tree| (tree, 1)));
    (0..SPLIT_ORBITS).fold(root, |level, _| level.into_iter().flat_map(deepen).collect())
}

/// The pieces that a count of all solutions needs besides its own, to count them up to symmetry.
pub struct SymmetricPieces(Vec<(Symmetry, Board)>);

impl SymmetricPieces {
    /// Lays out the pieces of a bare board.
    pub fn new(board: Board, route: Route) -> Self {
        // Central queens attack the most, so they prune soonest.
        let n = board.size();
        let mut order = Vec::from_iter(board.open_rows());
        order.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        if route == Route::Second {
            order.swap(0, n as usize / 3);
        }
        let deepen = |(turn, board): (Symmetry, Board)| {
            let Some(&row) = order.iter().find(|&&row| board.column(row).is_none()) else {
                return vec![(turn, board)];
            };
            let squares = bits(board.safe_columns(row)).map(|column| (row, column));
            let usable = squares.filter(|&square| !turn.attacks_itself(n, square));
            usable.map(|square| (turn, turn.orbit(n, square).fold(board, Board::with))).collect()
        };
        let roots = Symmetry::ALL.into_iter().map(|turn| (turn, board));
        SymmetricPieces(roots.flat_map(deepen).flat_map(deepen).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The expected work of a piece, in cycles. It is fitted to measured times.
    pub fn cost(&self, piece: usize) -> f64 {
        let half_turns = self.0.partition_point(|piece| piece.0 == Symmetry::Half);
        let all = 2e8 * 3.1f64.powi(self.0[piece].1.size() as i32 - 20);
        if piece < half_turns { all / half_turns as f64 } else { 1.0 }
    }

    /// A piece's solutions, once for each symmetry that they are counted under.
    pub fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Stopped> {
        let (turn, board) = self.0[piece];
        let solutions =
            Subtree::symmetric(&board, turn).map_or(Ok(0), |tree| count(tree, handle))?;
        Ok(solutions * u128::from(turn.order() / 2))
    }
}

fn count(tree: Subtree, handle: &PieceHandle) -> Result<u128, Stopped> {
    handle.check()?;
    if tree.board.open_row_count() <= tree.leaf_rows(Search::Bitmask) {
        return Ok(tree.count(Search::Bitmask, Simd::Portable).into());
    }
    tree.usual_squares().into_iter().map(|square| count(tree.with(square), handle)).sum()
}
