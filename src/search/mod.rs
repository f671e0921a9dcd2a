//! The methods that fill the board row by row: the [`textbook`] searches and the [`bitmask`] one.
//!
//! They share their [`split`] into pieces, the [`counter`] that steals work inside a piece, and
//! [`solutions`] in order. The last two work on a [`subtree`] at a time. [`symmetric`] counts the
//! solutions that a turn leaves unchanged.

mod bitmask;
mod cost;
mod counter;
mod method;
mod pieces;
mod solutions;
mod split;
mod subtree;
mod symmetric;
mod textbook;
mod walk;

pub use pieces::SearchPieces;
pub use solutions::Solutions;
pub use split::most_pieces;
pub use symmetric::{SymmetricPieces, up_to_symmetry};
pub use walk::Search;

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
