use super::pieces::{Numbering, Piece};
pub struct Costs;
impl Costs {
    pub fn new(_: &Numbering) -> Self {
        Costs
    }
    pub fn cycles(&self, piece: &Piece) -> f64 {
        let l = &piece.class_pieces.limits;
        (100 * piece.qs.len() * l.s.limit(piece.p) * l.t.limit(piece.p)) as f64
    }
}
