//! Counts the pieces of the colour join.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::batch::{Batch, Unit, Workspace};
use super::class::Colour;
use super::cuda::Gpus;
use super::lists::Lists;
use super::memory::Allowance;
use super::pieces::{Piece, Pieces};
use super::shelf::Current;
use super::tuning::Shape;
use super::{footprint, reference};
use crate::run::{Fault, Pulse};
use crate::simd::Simd;

/// Below this size a lattice can have no rows, and so a query no tail. The reference join counts
/// those boards.
pub const SMALLEST_FAST: u32 = 6;

/// Where the joins run.
pub enum Hardware {
    /// The processor must be able to run the instruction set.
    Cpu(Simd),
    Gpu(Gpus),
}

impl Hardware {
    pub fn name(&self) -> String {
        match self {
            Hardware::Cpu(simd) => simd.to_string(),
            Hardware::Gpu(_) => "cuda".into(),
        }
    }

    /// How many of `threads` can be joining at once.
    pub fn workers(&self, threads: usize) -> usize {
        match self {
            Hardware::Cpu(_) => threads,
            Hardware::Gpu(gpus) => gpus.devices.min(threads),
        }
    }
}

pub struct Engine<'a> {
    pub(super) lists: Lists<'a>,
    hardware: Hardware,
    /// For the class in hand. Fresh memory would cost a page fault for every 4096 cells.
    workspaces: Current<Mutex<Vec<Workspace>>>,
}

impl<'a> Engine<'a> {
    pub fn new(pieces: &'a Pieces, hardware: Hardware, allowance: Allowance) -> Self {
        Engine { lists: Lists::new(pieces, allowance), hardware, workspaces: Current::default() }
    }

    /// The expected peak of memory, in bytes, for one of so many shards.
    pub fn peak_memory(&self, shards: usize) -> usize {
        footprint::peak(self.lists.pieces, &self.lists.allowance, shards)
    }

    /// The subtotal of a piece. Idle threads steal its batches.
    pub fn count(&self, number: usize, pulse: &Pulse) -> Result<u128, Fault> {
        let piece = self.lists.pieces.get(number);
        let (limits, places) = (&piece.section.limits, Vec::from_iter(piece.units()));
        if limits.class.n < SMALLEST_FAST || places.is_empty() {
            let unit = |&place| reference::unit_subtotal(&limits.class, piece.p, piece.qs[place]);
            return Ok(pulse.timed(|| places.iter().map(unit).sum()));
        }
        let run = pulse.timed(|| self.lists.run(&piece, |colour| self.shapes(&piece, colour)));
        let indexes = pulse.timed(|| self.lists.indexes(&piece, pulse))?;
        let workspaces = self.workspaces.get(piece.class_place, Mutex::default);
        let count = |batch: &[usize]| {
            let [white, black] = &*run;
            let lists = white.fetch(&piece, Colour::White, batch, pulse)?.into_iter();
            let lists = lists.zip(black.fetch(&piece, Colour::Black, batch, pulse)?);
            let units = Vec::from_iter(batch.iter().zip(lists).map(|(&place, lists)| Unit {
                q: piece.qs[place],
                joins: [
                    (white.shapes[place].kernel, lists.0),
                    (black.shapes[place].kernel, lists.1),
                ],
            }));
            let indexes = indexes.each_ref().map(Arc::as_ref);
            let mut workspace = workspaces.lock().unwrap().pop().unwrap_or_default();
            let subtotal = self.count_batch(
                &Batch { limits, p: piece.p, indexes, units: &units, pulse },
                &mut workspace,
            )?;
            workspaces.lock().unwrap().push(workspace);
            pulse.advance(batch.len() as f64 / places.len() as f64);
            Ok(subtotal)
        };
        let batches = Vec::from_iter(batches(&places, self.lists.batch(&piece)));
        let batches = batches.into_par_iter().with_max_len(1);
        batches.map(|batch| pulse.timed(|| count(batch))).try_reduce(|| 0, |a, b| Ok(a + b))
    }

    /// The shape for each q of a piece's run.
    pub(super) fn shapes(&self, piece: &Piece, colour: Colour) -> Vec<Shape> {
        let (limits, model) = (&piece.section.limits, &piece.section.model);
        match self.hardware {
            Hardware::Cpu(_) => model.shapes(limits, colour, piece.qs, self.lists.batch(piece)),
            Hardware::Gpu(_) => vec![model.gpu_shape(colour); piece.qs.len()],
        }
    }

    pub(super) fn count_batch(
        &self,
        batch: &Batch,
        workspace: &mut Workspace,
    ) -> Result<u128, Fault> {
        match &self.hardware {
            Hardware::Cpu(simd) => Ok(batch.count(*simd, workspace)?),
            Hardware::Gpu(gpus) => gpus.count(batch),
        }
    }
}

/// Cuts a piece's units, of which it has some, into batches of about one size.
pub fn batches(places: &[usize], most: usize) -> std::slice::Chunks<'_, usize> {
    places.chunks(places.len().div_ceil(places.len().div_ceil(most)))
}
