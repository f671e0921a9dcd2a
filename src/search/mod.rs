//! The methods that fill the board row by row: the [`textbook`] searches and the [`bitmask`] one.
//!
//! They share their [`split`] into pieces, the [`counter`] that steals work inside a piece, and
//! [`solutions`] in order. [`symmetric`] counts the solutions that a turn leaves unchanged.

mod bitmask;
mod counter;
mod method;
mod solutions;
mod split;
mod step;
mod symmetric;
#[cfg(test)]
mod tests;
mod textbook;
mod walk;

pub use solutions::Solutions;
pub use step::Step;
pub use symmetric::SymmetricPieces;
pub use walk::Search;
