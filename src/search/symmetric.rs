//! The pieces that count the solutions that a half or a quarter turn leaves unchanged. Each is a way
//! to place two orbits.
//!
//! Checkpoints name both kinds by number, so neither may change. `docs/checkpoints.md` states them.

use super::counter::{SearchCounter, Subtrees};
use super::subtree::Subtree;
use super::walk::Search;
use crate::board::{Board, Symmetry, bits};
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Counter, Part, PieceHandle, Pieces, Resources, Route, Stopped};

const SPLIT_ORBITS: usize = 2;

/// The solutions of a board that a turn leaves unchanged.
pub struct TurnPieces {
    search: Search,
    has_restrictions: bool,
    /// Each with the number of solutions that one of its own stands for.
    pieces: Vec<(Subtree, u128)>,
    /// How many are of the turn that was asked for.
    own: usize,
}

impl TurnPieces {
    /// The subtotals add up to the number of solutions. With `unique`, for which the board must be
    /// bare, they add up to what [`TurnPieces::up_to_symmetry`] takes.
    pub fn new(
        search: Search,
        board: &Board,
        symmetry: Symmetry,
        unique: bool,
        route: Route,
    ) -> Self {
        let mut pieces = split(board, symmetry, route);
        let own = pieces.len();
        if unique && symmetry == Symmetry::Half {
            pieces.extend(split(board, Symmetry::Quarter, route));
        }
        TurnPieces { search, has_restrictions: board.has_restrictions(), pieces, own }
    }

    /// The count up to symmetry, from the sum of the pieces with `unique`. `None` means that the sum
    /// is wrong.
    ///
    /// No reflection leaves a solution unchanged for n > 1. So a class has two solutions if a
    /// quarter turn does, and four if only a half turn does. The half turn's sum has the first kind
    /// twice.
    pub fn up_to_symmetry(n: u32, symmetry: Symmetry, sum: u128) -> Option<u128> {
        let each = u128::from(if n == 1 { 4 } else { 8 } / symmetry.order());
        sum.is_multiple_of(each).then_some(sum / each)
    }
}

fn split(board: &Board, symmetry: Symmetry, route: Route) -> Vec<(Subtree, u128)> {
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

impl Subtrees for TurnPieces {
    fn subtree(&self, piece: usize) -> (Subtree, u128) {
        self.pieces[piece]
    }
}

impl Pieces for TurnPieces {
    fn len(&self) -> usize {
        self.pieces.len()
    }

    fn cost(&self, piece: usize) -> f64 {
        self.pieces[piece].0.breadth()
    }

    fn parts(&self) -> Vec<Part> {
        let quarter = Part { name: "the quarter turn".into(), pieces: self.own..self.len() };
        Vec::from_iter((self.own < self.len()).then_some(quarter))
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        Ok(Box::new(SearchCounter::new(self.search, self, self.has_restrictions, resources)?))
    }
}

/// The pieces that a count of all solutions needs besides its own, to count them up to symmetry.
///
/// By Burnside's lemma, those number (all + half + 2 × quarter) / 8, since no reflection leaves a
/// solution unchanged for n > 1.
pub struct SymmetricPieces(Vec<(Symmetry, Board)>);

impl SymmetricPieces {
    /// The board is bare.
    pub fn new(board: Board, route: Route) -> Self {
        // Central queens attack the most, so they prune soonest.
        let (n, mut order) = (board.size(), Vec::from_iter(board.open_rows()));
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

    /// The count up to symmetry, from all solutions plus all these pieces. `None` means that the sum
    /// is wrong.
    pub fn up_to_symmetry(n: u32, sum: u128) -> Option<u128> {
        let sum = sum + if n == 1 { 4 } else { 0 };
        sum.is_multiple_of(8).then_some(sum / 8)
    }
}

fn count(tree: Subtree, handle: &PieceHandle) -> Result<u128, Stopped> {
    handle.check()?;
    if tree.board.open_row_count() <= tree.leaf_rows(Search::Bitmask) {
        return Ok(tree.count(Search::Bitmask, Simd::Portable).into());
    }
    tree.usual_squares().into_iter().map(|square| count(tree.with(square), handle)).sum()
}
