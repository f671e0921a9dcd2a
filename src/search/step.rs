//! The steps of a search.

use crate::board::Square;

/// What a search does next. Every search takes the same steps in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A queen is put on this square.
    Place(Square),
    /// The queen on this square is lifted.
    Backtrack(Square),
    /// Every row has its queen.
    Solved,
}
