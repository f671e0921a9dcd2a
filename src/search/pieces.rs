//! The pieces of a search, each of which is a subtree.

use super::split::Split;
use super::subtree::Subtree;
use super::symmetric;
use super::walk::Search;
use crate::board::{Board, Symmetry};
use crate::work::Route;

pub struct SearchPieces {
    pub(super) search: Search,
    pub(super) has_restrictions: bool,
    pub(super) subtrees: Subtrees,
}

pub enum Subtrees {
    Split(Box<Split>),
    /// The subtrees of the turn that was asked for, and those of a quarter turn that go with them.
    Turned([Vec<(Subtree, u128)>; 2]),
}

impl SearchPieces {
    pub(super) fn new(search: Search, board: &Board, subtrees: Subtrees) -> Self {
        SearchPieces { search, has_restrictions: board.has_restrictions(), subtrees }
    }

    /// The subtotals add up to the solutions that a turn leaves unchanged. With `unique`, for which
    /// the board must be bare, they add up to what [`symmetric::up_to_symmetry`] takes.
    pub fn of_turn(
        search: Search,
        board: &Board,
        turn: Symmetry,
        unique: bool,
        route: Route,
    ) -> Self {
        let split = |turn| symmetric::split(board, turn, route);
        let quarter = (unique && turn == Symmetry::Half).then(|| split(Symmetry::Quarter));
        Self::new(search, board, Subtrees::Turned([split(turn), quarter.unwrap_or_default()]))
    }
}

impl Subtrees {
    pub fn len(&self) -> usize {
        match self {
            Subtrees::Split(split) => split.len(),
            Subtrees::Turned([asked, quarter]) => asked.len() + quarter.len(),
        }
    }

    /// A piece's subtree, and how many solutions each of its own stands for.
    pub fn get(&self, piece: usize) -> (Subtree, u128) {
        match self {
            Subtrees::Split(split) => split.subtree(piece),
            Subtrees::Turned([asked, _]) if piece < asked.len() => asked[piece],
            Subtrees::Turned([asked, quarter]) => quarter[piece - asked.len()],
        }
    }
}
