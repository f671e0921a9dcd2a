//! The engine as the runner sees it.

use fastrand::Rng;

use super::engine::Engine;
use super::footprint;
use crate::error::Error;
use crate::work::{Counter, PieceHandle};

impl Counter for Engine<'_> {
    fn backend(&self) -> String {
        self.hardware.name()
    }

    fn threads(&self) -> usize {
        self.lists.allowance.threads
    }

    fn workers(&self) -> usize {
        self.hardware.workers(self.threads())
    }

    fn peak_memory(&self, shards: usize) -> usize {
        footprint::peak(self.lists.pieces, &self.lists.allowance, shards)
    }

    fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        Engine::count(self, piece, handle)
    }

    fn sample(
        &self,
        piece: usize,
        shards: usize,
        rng: &mut Rng,
        handle: &PieceHandle,
    ) -> Result<f64, Error> {
        Engine::sample(self, piece, shards, rng, handle)
    }
}
