//! Tests of the library, through its public items alone.

mod basics;
#[cfg(feature = "checkpoint")]
mod checkpoint;
mod counting;
mod released;
mod search;
mod solution;
mod totals;

use nqueens::Square;

fn attack(a: Square, b: Square) -> bool {
    a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
}
