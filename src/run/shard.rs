//! Shards: the parts of a job that different machines count.
//!
//! Checkpoints name their shard, so which pieces one holds may never change.

use std::fmt;
use std::str::FromStr;

/// Part `number` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl Shard {
    /// The shard that holds a piece. Pieces are dealt to and fro, which evens out a cost that rises
    /// or falls.
    pub fn of_piece(piece: usize, shards: u32) -> Shard {
        let (round, hand) = (piece / shards as usize, (piece % shards as usize) as u32);
        Shard { number: if round.is_multiple_of(2) { hand + 1 } else { shards - hand }, of: shards }
    }

    pub fn holds(self, piece: usize) -> bool {
        Shard::of_piece(piece, self.of) == self
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(number, of)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?)));
        match parts {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Shard { number, of }),
            _ => Err("a shard is I/K with I from 1 to K, such as 3/16"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::run::{Method, Plan, Problem, Request};

    #[test]
    fn shards_are_expected_to_cost_the_same() {
        for method in [Method::Colour, Method::Bitmask] {
            let problem = Problem { board: Board::new(22, &[]).unwrap(), unique: false };
            let plan = Plan::new(
                Request { method: Some(method), stored: true, ..Request::new(problem) }.job(),
            );
            let mut costs = [0.0; 16];
            for piece in 0..plan.len() {
                costs[Shard::of_piece(piece, 16).number as usize - 1] += plan.cost(piece);
            }
            costs.sort_by(f64::total_cmp);
            assert!(costs[15] < 1.1 * costs[0], "{method} {costs:?}");
        }
    }

    #[test]
    fn the_dealing_never_changes() {
        let numbers =
            |shards| Vec::from_iter((0..9).map(|piece| Shard::of_piece(piece, shards).number));
        assert_eq!(numbers(3), [1, 2, 3, 3, 2, 1, 1, 2, 3]);
        assert_eq!(numbers(u32::MAX), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }
}
