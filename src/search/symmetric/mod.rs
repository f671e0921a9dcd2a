//! The pieces that count the solutions that a half or a quarter turn leaves unchanged.
//!
//! Checkpoints name both kinds by number, so neither may change. `docs/checkpoints.md` states them.

mod turn;
mod unique;

pub use turn::TurnPieces;
pub use unique::SymmetricPieces;
