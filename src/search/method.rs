//! A search as a method of counting.

use super::cost;
use super::counter::{SearchCounter, Subtrees};
use super::split::Split;
use super::subtree::Subtree;
use super::walk::Search;
use crate::board::Board;
use crate::error::Error;
use crate::work::{Abilities, Algorithm, Counter, Edition, Pieces, Resources, Route};

impl Algorithm for Search {
    fn stored_name(&self) -> &'static str {
        match self {
            Search::Bitmask => "bitmask",
            Search::Iterative => "iterative",
            Search::Recursive => "recursive",
        }
    }

    fn abilities(&self) -> Abilities {
        let is_bitmask = *self == Search::Bitmask;
        Abilities {
            vectors: is_bitmask,
            gpu: false,
            short_piece_rows: Some(if is_bitmask { 19 } else { 16 }),
            costs_in_cycles: false,
        }
    }

    fn pieces(&self, board: &Board, split_rows: u32, route: Route, _: Edition) -> Box<dyn Pieces> {
        let split = Split::new(*board, split_rows, route);
        Box::new(SearchPieces { search: *self, split, has_restrictions: board.has_restrictions() })
    }

    fn cycles(&self, board: &Board) -> Option<f64> {
        (*self == Search::Bitmask).then(|| cost::cycles(board))
    }
}

struct SearchPieces {
    search: Search,
    split: Split,
    has_restrictions: bool,
}

impl Subtrees for SearchPieces {
    fn subtree(&self, piece: usize) -> (Subtree, u128) {
        let board = self.split.board(piece);
        (board.into(), self.split.weight(&board))
    }
}

impl Pieces for SearchPieces {
    fn len(&self) -> usize {
        self.split.len()
    }

    fn cost(&self, piece: usize) -> f64 {
        Subtree::from(self.split.board(piece)).breadth()
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        Ok(Box::new(SearchCounter::new(self.search, self, self.has_restrictions, resources)?))
    }

    fn sleeper(
        &self,
        resources: &Resources,
        _: &[usize],
        pace: f64,
    ) -> Result<Box<dyn Counter + '_>, Error> {
        let counter = SearchCounter::new(self.search, self, self.has_restrictions, resources)?;
        Ok(Box::new(counter.sleeping(pace)))
    }
}
