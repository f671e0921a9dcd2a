//! Counts the pieces of the colour join.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::batch::{Batch, Unit, Workspace};
use super::lists::Lists;
use super::memory::Allowance;
use super::shelf::Current;
use super::tuning::{JoinShape, Model};
use crate::colour::math::class::Colour;
use crate::colour::math::reference;
use crate::colour::pieces::{Numbering, Piece};
use crate::error::Error;
use crate::simd::Simd;
use crate::work::PieceHandle;

/// Below this size a lattice can have no rows, and so a query no tail. The reference join counts
/// those boards.
pub const SMALLEST_FAST: u32 = 6;

/// Where the joins run.
pub trait Hardware: Sync {
    fn name(&self) -> String;

    /// How many of `threads` can be joining at once.
    fn workers(&self, threads: usize) -> usize;

    /// The shape for each q of a piece's run, if at most `batch` units are joined at once.
    fn shapes(&self, model: &Model, piece: &Piece, colour: Colour, batch: usize) -> Vec<JoinShape>;

    fn count(&self, batch: &Batch, workspace: &mut Workspace) -> Result<u128, Error>;
}

/// The processor must be able to run the instruction set.
impl Hardware for Simd {
    fn name(&self) -> String {
        self.to_string()
    }

    fn workers(&self, threads: usize) -> usize {
        threads
    }

    fn shapes(&self, model: &Model, piece: &Piece, colour: Colour, batch: usize) -> Vec<JoinShape> {
        model.shapes(&piece.class_pieces.limits, colour, piece.qs, batch)
    }

    fn count(&self, batch: &Batch, workspace: &mut Workspace) -> Result<u128, Error> {
        Ok(batch.count(*self, workspace)?)
    }
}

pub struct Engine<'a> {
    pub(super) lists: Lists<'a>,
    pub(super) models: Vec<Model>,
    pub(super) hardware: Box<dyn Hardware>,
    /// For the class in hand. Fresh memory would cost a page fault for every 4096 cells.
    workspaces: Current<Mutex<Vec<Workspace>>>,
}

impl<'a> Engine<'a> {
    pub fn new(pieces: &'a Numbering, hardware: Box<dyn Hardware>, allowance: Allowance) -> Self {
        let (lists, models) = (Lists::new(pieces, allowance), Model::of_each_class(pieces));
        Engine { lists, models, hardware, workspaces: Current::default() }
    }

    /// The subtotal of a piece. Idle threads steal its batches.
    pub fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let piece = self.lists.pieces.get(number);
        let (limits, places) = (&piece.class_pieces.limits, Vec::from_iter(piece.units()));
        if limits.class.n < SMALLEST_FAST || places.is_empty() {
            let unit = |&place| reference::unit_subtotal(&limits.class, piece.p, piece.qs[place]);
            return Ok(handle.timed(|| places.iter().map(unit).sum()));
        }
        let run = handle.timed(|| self.lists.run(&piece, |colour| self.shapes(&piece, colour)));
        let indexes = handle.timed(|| self.lists.indexes(&piece, handle))?;
        let workspaces = self.workspaces.get(piece.class_place, Mutex::default);
        let count = |batch: &[usize]| {
            let [white, black] = &*run;
            let lists = white.fetch(&piece, Colour::White, batch, handle)?.into_iter();
            let lists = lists.zip(black.fetch(&piece, Colour::Black, batch, handle)?);
            let units = Vec::from_iter(batch.iter().zip(lists).map(|(&place, lists)| Unit {
                q: piece.qs[place],
                joins: [
                    (white.shapes[place].kernel, lists.0),
                    (black.shapes[place].kernel, lists.1),
                ],
            }));
            let indexes = indexes.each_ref().map(Arc::as_ref);
            let mut workspace = workspaces.lock().unwrap().pop().unwrap_or_default();
            let subtotal = self.hardware.count(
                &Batch { limits, p: piece.p, indexes, units: &units, handle },
                &mut workspace,
            )?;
            workspaces.lock().unwrap().push(workspace);
            handle.advance(batch.len() as f64 / places.len() as f64);
            Ok(subtotal)
        };
        let batches = Vec::from_iter(batches(&places, self.lists.batch(&piece)));
        let batches = batches.into_par_iter().with_max_len(1);
        batches.map(|batch| handle.timed(|| count(batch))).try_reduce(|| 0, |a, b| Ok(a + b))
    }

    /// The shape for each q of a piece's run.
    pub(super) fn shapes(&self, piece: &Piece, colour: Colour) -> Vec<JoinShape> {
        self.hardware.shapes(
            &self.models[piece.class_place],
            piece,
            colour,
            self.lists.batch(piece),
        )
    }
}

/// Cuts a piece's units, of which it has some, into batches of about one size.
pub fn batches(places: &[usize], most: usize) -> std::slice::Chunks<'_, usize> {
    places.chunks(places.len().div_ceil(places.len().div_ceil(most)))
}
