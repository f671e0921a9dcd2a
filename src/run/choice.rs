//! The method for a board, when none is named.

use super::methods::Method;
use crate::board::Board;

/// Below this size the bitmask search is done before the colour join has built its lists.
const SMALLEST_FOR_COLOUR: u32 = 14;

/// A search of fewer cycles is done in the time that it takes to price the colour join.
const QUICK: f64 = 2e7;

/// The method that expects the fewest cycles. It depends on the board alone, so all shards agree.
pub fn fastest(board: &Board) -> Method {
    let cycles = |method: Method| method.algorithm().cycles(board).unwrap_or(f64::INFINITY);
    if board.open_row_count() < SMALLEST_FOR_COLOUR {
        return Method::Bitmask;
    }
    if !board.has_restrictions() {
        return Method::Colour;
    }
    let mut best = (Method::Bitmask, cycles(Method::Bitmask));
    for &method in Method::ALL.iter().filter(|&&method| method != Method::Bitmask) {
        if best.1 > QUICK {
            best = std::cmp::min_by(best, (method, cycles(method)), |a, b| a.1.total_cmp(&b.1));
        }
    }
    best.0
}
