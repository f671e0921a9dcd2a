//! The lists of the pieces in hand, shared by all threads.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::index::Index;
use super::memory::Allowance;
use super::queries::Queries;
use super::shelf::{Budget, Current, Shelf};
use super::tuning::JoinShape;
use crate::colour::math::class::{COLOURS, Colour};
use crate::colour::pieces::{Numbering, Piece};
use crate::work::{PieceHandle, Stopped};

pub struct Lists<'a> {
    pub pieces: &'a Numbering,
    pub allowance: Allowance,
    budget: Budget,
    indexes: Current<[Shelf<Index>; 2]>,
    runs: Current<[RunLists; 2]>,
}

/// One colour's queries for a run of q.
pub struct RunLists {
    pub shapes: Vec<JoinShape>,
    shelf: Shelf<Queries>,
}

impl RunLists {
    /// The queries of the units at these places in the run.
    pub fn fetch(
        &self,
        piece: &Piece,
        colour: Colour,
        places: &[usize],
        handle: &PieceHandle,
    ) -> Result<Vec<Arc<Queries>>, Stopped> {
        let limits = &piece.class_pieces.limits;
        self.shelf.fetch(places, |place| {
            let lattice = limits.class.lattice_of_q(colour, piece.qs[place]);
            Queries::new(limits, colour, lattice, self.shapes[place].depth, handle)
        })
    }
}

impl<'a> Lists<'a> {
    pub fn new(pieces: &'a Numbering, allowance: Allowance) -> Self {
        let budget = Arc::new(AtomicUsize::new(allowance.shelves));
        Lists { pieces, allowance, budget, indexes: Current::default(), runs: Current::default() }
    }

    /// The most units of a piece to join at once.
    pub fn batch(&self, piece: &Piece) -> usize {
        self.allowance.classes[piece.class_place].batch
    }

    /// White's index and black's.
    pub fn indexes(&self, piece: &Piece, handle: &PieceHandle) -> Result<[Arc<Index>; 2], Stopped> {
        let limits = &piece.class_pieces.limits;
        let keeps = self.allowance.classes[piece.class_place].keeps_indexes;
        let budget = if keeps { &self.budget } else { &Budget::default() };
        let shelves = self
            .indexes
            .get(piece.class_place, || COLOURS.map(|_| Shelf::new(limits.ps.len(), budget)));
        let fetch = |colour: Colour| {
            let build = |_| Index::new(limits, colour, piece.p, handle);
            Ok(shelves[colour as usize].fetch(&[piece.p_place], build)?.remove(0))
        };
        Ok([fetch(Colour::White)?, fetch(Colour::Black)?])
    }

    /// White's queries and black's. The first piece of a run to ask chooses their shapes.
    pub fn run(
        &self,
        piece: &Piece,
        shapes: impl Fn(Colour) -> Vec<JoinShape>,
    ) -> Arc<[RunLists; 2]> {
        self.runs.get(piece.class_pieces.first + piece.run, || {
            COLOURS.map(|colour| RunLists {
                shapes: shapes(colour),
                shelf: Shelf::new(piece.qs.len(), &self.budget),
            })
        })
    }
}
