//! What a piece is expected to cost. It weighs progress and samples, and can change no count.

use super::cpu::tuning::Model;
use super::pieces::{Numbering, Piece};

/// A model for each class.
pub struct Costs(Vec<Model>);

impl Costs {
    pub fn new(numbering: &Numbering) -> Self {
        Costs(Model::of_each_class(numbering))
    }

    pub fn cycles(&self, piece: &Piece) -> f64 {
        self.0[piece.class_place].piece_cycles(piece)
    }
}
