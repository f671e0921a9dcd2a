//! The three searches, as streams of steps.

use super::Step;
use super::bitmask::plain;
use super::textbook::{iterative, recursive};
use crate::board::Board;

/// A way to search row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    Bitmask,
    Iterative,
    Recursive,
}

impl Search {
    pub const ALL: [Search; 3] = [Search::Recursive, Search::Iterative, Search::Bitmask];

    /// Takes every step towards the solutions of `board`, until `visit` fails.
    pub fn steps<E>(
        self,
        board: &Board,
        visit: &mut impl FnMut(Step) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Search::Bitmask => plain::search(board, visit),
            Search::Iterative => iterative::search(board, visit),
            Search::Recursive => recursive::search(board, visit),
        }
    }

    /// Takes every step towards the solutions of `board`.
    pub(super) fn all_steps(self, board: &Board, mut visit: impl FnMut(Step)) {
        let Ok(()) = self.steps(board, &mut |step| {
            visit(step);
            Ok::<(), std::convert::Infallible>(())
        });
    }
}
