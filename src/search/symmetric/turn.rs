//! The pieces of a count of symmetric solutions alone: the ways to place two orbits.

use crate::board::{Board, Symmetry, bits};
use crate::error::Error;
use crate::search::counter::{SearchCounter, Subtrees};
use crate::search::subtree::Subtree;
use crate::search::walk::Search;
use crate::work::{Counter, Part, Pieces, Resources, Route};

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
    /// bare, they add up to what [`TurnPieces::classes`] takes.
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

    /// The number of classes, from the sum of the pieces with `unique`. `None` means that the sum
    /// is wrong.
    ///
    /// No reflection leaves a solution unchanged for n > 1. So a class has two solutions if a
    /// quarter turn does, and four if only a half turn does. The half turn's sum has the first kind
    /// twice.
    pub fn classes(n: u32, symmetry: Symmetry, sum: u128) -> Option<u128> {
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

    fn has_restrictions(&self) -> bool {
        self.has_restrictions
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
        Ok(Box::new(SearchCounter::new(self.search, self, resources)?))
    }
}
