//! Random boards for the tests of the joins.

use fastrand::Rng;

use super::pieces::Numbering;
use crate::board::Board;
use crate::testing::{bare, random_solution};
use crate::work::ROUTES;

/// A board that has a solution, with up to three fixed queens and up to 2n blocked squares.
pub fn restricted_board(n: u32, rng: &mut Rng) -> Board {
    let mut solution = random_solution(n, rng);
    rng.shuffle(&mut solution);
    let squares = (0..rng.u32(..=2 * n)).map(|_| (rng.u32(..n), rng.u32(..n)));
    let blocked = Vec::from_iter(squares.filter(|square| !solution.contains(square)));
    Board::new(n, &solution[..rng.usize(..4).min(n as usize)])
        .unwrap()
        .with_blocked(&blocked)
        .unwrap()
}

/// On either route, of a board that is bare as often as not.
pub fn random_pieces(n: u32, rng: &mut Rng) -> Numbering {
    let board = if rng.bool() { bare(n) } else { restricted_board(n, rng) };
    Numbering::new(&board, rng.choice(ROUTES).unwrap())
}
