//! What a method must provide.

use std::ops::Range;

use fastrand::Rng;

use super::edition::Edition;
use super::feed::Feed;
use super::handle::PieceHandle;
use super::resources::Resources;
use super::route::Route;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;

/// A way to count.
pub trait Algorithm: Sync {
    /// The method's name in a checkpoint's header, which may never change.
    fn stored_name(&self) -> &'static str;

    fn abilities(&self) -> Abilities;

    /// Lays out the pieces of a board. The split is within the method's abilities. Where the method
    /// has one edition, either gives the same pieces.
    fn pieces(
        &self,
        board: &Board,
        split_rows: u32,
        route: Route,
        edition: Edition,
    ) -> Box<dyn Pieces>;

    /// Whether the editions have different pieces on this board.
    fn has_two_editions(&self, _board: &Board) -> bool {
        false
    }

    /// The processor cycles that a board should take, if the method can tell within milliseconds.
    /// The default method for fixed queens and blocked squares is the one with the fewest.
    fn cycles(&self, _board: &Board) -> Option<f64> {
        None
    }
}

/// What a method can be asked for.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// Whether the method has kernels for the instruction sets.
    pub vectors: bool,
    /// Whether this processor can run the method on an instruction set.
    pub runs_on: fn(Simd) -> bool,
    pub gpu: bool,
    /// For a method that splits the board at a row, the open rows of a piece that takes a minute or
    /// so at most.
    pub short_piece_rows: Option<u32>,
    /// Whether [`Pieces::cost`] is in processor cycles, and not only in proportion to them.
    pub costs_in_cycles: bool,
}

impl Abilities {
    pub fn splits(&self) -> bool {
        self.short_piece_rows.is_some()
    }
}

/// A stretch of pieces whose sum is the same on both routes.
#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub pieces: Range<usize>,
}

/// The memory that a piece takes in a search's split, in the lists of a run, and as the line of a
/// checkpoint once it is finished. The figure is rounded up from their resident memory.
pub const BYTES_FOR_A_PIECE: usize = 208;

/// The pieces of one job, numbered from 0.
pub trait Pieces: Send + Sync {
    fn len(&self) -> usize;

    /// A positive number in proportion to a piece's expected work.
    fn cost(&self, piece: usize) -> f64;

    /// Any sections that are smaller than the whole.
    fn sections(&self) -> Vec<Section> {
        Vec::new()
    }

    /// Fails with [`Error::TooLittleMemory`] unless one thread can count within `limit` bytes.
    fn check_memory(&self, _limit: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Prepares to count on this machine.
    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error>;
}

/// How a counter uses the machine.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The instruction set, or `cuda`.
    pub backend: String,
    /// The threads: as many as were asked for, or as fit the memory.
    pub threads: usize,
    /// How many can count at once: the threads, unless they wait for GPUs.
    pub workers: usize,
    /// The most memory that the process is expected to take, in bytes.
    pub peak_memory: usize,
    /// What all threads that were asked for need for their full speed, if some have no work.
    pub memory_for_all_threads: Option<usize>,
}

/// Counts pieces. Its calls run at once on a rayon pool of [`Setup::threads`] threads, so idle
/// threads steal whatever a call hands to rayon.
pub trait Counter: Sync {
    fn setup(&self) -> Setup;

    /// A piece's subtotal. It checks `handle` many times a second, reports its progress there, and
    /// does its work inside [`PieceHandle::timed`].
    ///
    /// An error stops the run, and nothing of the piece is recorded. Besides a stop, it can be
    /// [`Error::Miscount`], [`Error::OutOfMemory`] or [`Error::Gpu`].
    fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error>;

    /// Counts all that a feed has, on every thread of the pool that it is called in.
    fn count_all(&self, feed: &Feed) {
        feed.count_each(|piece, handle| self.count(piece, handle));
    }

    /// Estimates a piece's processor time, or its seconds on one GPU, from a small part of it.
    fn sample(&self, piece: usize, rng: &mut Rng, handle: &PieceHandle) -> Result<f64, Error>;

    /// Makes the counter's threads share these pieces as usual, but only sleep: `pace` seconds for
    /// each unit of [`Pieces::cost`]. Returns the share of its full speed that a thread's memory
    /// allows.
    fn simulate(&mut self, _pieces: &[usize], _pace: f64) -> Result<f64, Error> {
        Err(Error::conflict("simulate", "device gpu"))
    }
}
