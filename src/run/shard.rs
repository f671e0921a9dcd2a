//! Shards: the parts of a job that different machines count.
//!
//! Checkpoints name their shard, so which pieces one holds may never change.

use std::fmt;

use crate::error::Error;

/// Part `number` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub fn new(number: u32, of: u32) -> Result<Self, Error> {
        if (1..=of).contains(&number) {
            Ok(Shard { number, of })
        } else {
            Err(Error::Shard { number, of })
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dealing_never_changes() {
        let numbers =
            |shards| Vec::from_iter((0..9).map(|piece| Shard::of_piece(piece, shards).number));
        assert_eq!(numbers(3), [1, 2, 3, 3, 2, 1, 1, 2, 3]);
        assert_eq!(numbers(u32::MAX), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }
}
