//! A search as a method of counting.

use super::cost;
use super::counter::SearchCounter;
use super::pieces::{SearchPieces, Subtrees};
use super::split::Split;
use super::walk::Search;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Algorithm, Counter, Edition, Pieces, Resources, Route, Section};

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
            runs_on: if is_bitmask { Simd::has_words } else { |simd| simd == Simd::Portable },
            gpu: false,
            short_piece_rows: Some(if is_bitmask { 19 } else { 16 }),
            costs_in_cycles: false,
        }
    }

    fn pieces(&self, board: &Board, split_rows: u32, route: Route, _: Edition) -> Box<dyn Pieces> {
        let subtrees = Subtrees::Split(Split::new(*board, split_rows, route).into());
        Box::new(SearchPieces::new(*self, board, subtrees))
    }

    fn cycles(&self, board: &Board) -> Option<f64> {
        (*self == Search::Bitmask).then(|| cost::cycles(board))
    }
}

impl Pieces for SearchPieces {
    fn len(&self) -> usize {
        self.subtrees.len()
    }

    fn cost(&self, piece: usize) -> f64 {
        self.subtrees.get(piece).0.breadth()
    }

    fn sections(&self) -> Vec<Section> {
        match &self.subtrees {
            Subtrees::Turned([asked, quarter]) if !quarter.is_empty() => {
                vec![Section { name: "the quarter turn".into(), pieces: asked.len()..self.len() }]
            }
            _ => Vec::new(),
        }
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        Ok(Box::new(SearchCounter::new(self, resources)?))
    }
}
