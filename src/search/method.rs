//! A search as a method of counting.

use super::counter::{SearchCounter, breadth};
use super::split::Split;
use super::walk::Search;
use crate::board::Board;
use crate::error::Error;
use crate::work::{Abilities, Algorithm, Counter, Pieces, Resources, Route};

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
            fixed_queens: true,
            vectors: is_bitmask,
            gpu: false,
            short_piece_rows: Some(if is_bitmask { 19 } else { 16 }),
            costs_in_cycles: false,
        }
    }

    fn pieces(&self, board: &Board, split_rows: u32, route: Route) -> Box<dyn Pieces> {
        let leaf_rows = self.leaf_rows(board.size()).min(board.open_row_count() - split_rows);
        Box::new(SearchPieces {
            search: *self,
            split: Split::new(*board, split_rows, route),
            leaf_rows,
        })
    }
}

struct SearchPieces {
    search: Search,
    split: Split,
    leaf_rows: u32,
}

impl Pieces for SearchPieces {
    fn len(&self) -> usize {
        self.split.len()
    }

    fn cost(&self, piece: usize) -> f64 {
        breadth(&self.split.board(piece))
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        Ok(Box::new(SearchCounter::new(self.search, &self.split, self.leaf_rows, resources)?))
    }
}
